// Puts a failure into the form of a finding.
#pragma once

#include "src/campaign/pattern.h"
#include "src/launch/target.h"

namespace mpifuzz {

// Unconfirmed, unless the model disagrees with its second opinion. For `with_context`, see ProgramNotes.
Finding WriteUp(const FailedCase& failed, const Pattern& pattern, const Target& target,
                bool with_context = false);

// What ranks printed, without the names of the site.
std::string PublicText(const std::string& text, const Target& target);

}  // namespace mpifuzz
