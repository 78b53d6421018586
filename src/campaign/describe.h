// Puts a failure into words.
#pragma once

#include <string>

#include "src/campaign/pattern.h"

namespace mpifuzz {

struct Description {
  std::string kind;      // "wrong-data", "wrong-answer", "error", "crash" or "hang".
  std::string title;     // One line.
  std::string observed;  // Expected against actual.
  std::string rule;
};

// The title names the conditions among `needed`.
Description Describe(const FailedCase& failed, const Traits& needed);

// Depends only on the symptom and what the pattern needs, so it is the same from run to run.
std::string FindingId(const Pattern& pattern);

}  // namespace mpifuzz
