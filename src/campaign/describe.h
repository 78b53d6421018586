// Puts a failure into words.
#pragma once

#include <string>

#include "src/campaign/symptom.h"
#include "src/store/picture.h"

namespace mpifuzz {

struct Description {
  std::string kind;      // One of kKindsByHarm.
  std::string title;     // One line.
  std::string observed;  // Expected against actual.
  std::string rule;
  Picture wrong_bytes{};
};

// The title names the conditions among `needed`.
Description Describe(const FailedCase& failed, const Traits& needed);

}  // namespace mpifuzz
