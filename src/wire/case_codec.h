// A valid case as bytes, for a process of the same build. Several times faster than its text.
#pragma once

#include <span>
#include <string>

#include "src/case/case.h"

namespace mpifuzz {

// Overwrite their second arguments, reusing the memory.
// The setup stays behind: it belongs to the launch.
void Encode(const Case& c, std::string& bytes);
void Decode(std::span<const char> bytes, Case& c);

}  // namespace mpifuzz
