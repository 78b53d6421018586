// Puts a failure into words.
#pragma once

#include <string>

#include "src/campaign/symptom.h"

namespace mpifuzz {

struct Description {
  std::string kind;      // "wrong-data", "wrong-answer", "error", "crash" or "hang".
  std::string title;     // One line.
  std::string observed;  // Expected against actual.
  std::string rule;
};

// The title names the conditions among `needed`.
Description Describe(const FailedCase& failed, const Traits& needed);

// Depends only on the symptom and the pattern, so it is the same from run to run.
std::string FindingId(const Symptom& symptom, const Traits& pattern, uint64_t site = 0);

}  // namespace mpifuzz
