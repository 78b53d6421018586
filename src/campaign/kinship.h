// When two failures are taken for one bug. docs/findings.md gives the rules.
#pragma once

#include "src/campaign/pattern.h"

namespace mpifuzz {

enum class Kinship : uint8_t {
  kUnrelated,
  kRelated,  // Perhaps one bug, perhaps two.
  kSame,
};

// Compares a minimized failure, with the traits `minimal` and the pattern `found`, to a known one.
Kinship KinshipOf(const Pattern& known, const Pattern& found, const Traits& minimal);

// Whether a pattern is still about the same thing with fewer traits.
bool KeepsSubject(const Traits& needed, const Traits& fewer);

// A persistent request gets its status from other code than one that is used once.
bool StatusesDiffer(const Symptom& symptom, const Traits& a, const Traits& b);

}  // namespace mpifuzz
