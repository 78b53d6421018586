// What a known failure looks like, and when two are taken for one bug.
#pragma once

#include "src/campaign/symptom.h"

namespace mpifuzz {

struct Pattern {
  Symptom symptom;
  Traits needed;

  // Whether a step would probably show this failure, in any way.
  bool Covers(const Traits& step) const { return Includes(step, needed); }
  bool Explains(const Diagnosis& diagnosis) const {
    return diagnosis.symptom == symptom && Covers(diagnosis.traits);
  }
  bool operator==(const Pattern&) const = default;
};

// Whether a minimized failure, with the traits `minimal` and the pattern `found`, is a known one again.
bool SameBug(const Pattern& known, const Pattern& found, const Traits& minimal);

}  // namespace mpifuzz
