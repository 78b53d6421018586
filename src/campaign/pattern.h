// What a known failure looks like, and when two are taken for one bug.
#pragma once

#include "src/campaign/symptom.h"

namespace mpifuzz {

// Programs reach the same few copying routines in many ways, and damage that they do shows in many places. So
// for them the site of a crash says little.
bool IsOfProgram(const Traits& traits);

struct Pattern {
  Symptom symptom;
  Traits needed;
  uint64_t site = 0;                // Of a crash; see Failure::site.
  std::optional<Function> gave_up;  // See Diagnosis.
  int signal = 0;
  uint64_t family = 0;    // See SanitizerReport.
  bool stateful = false;  // Damages its process, so that later cases fail too.

  // Whether a step would probably show this failure, in any way.
  bool Covers(const Traits& step) const { return Includes(step, needed); }
  bool Explains(const Diagnosis& diagnosis) const {
    const bool any_site = IsOfProgram(diagnosis.traits) && symptom.area != Area::kSanitized;
    return diagnosis.symptom == symptom && (diagnosis.site == site || any_site) &&
           (symptom.kind == Failure::kSanitizerWarning || Covers(diagnosis.traits));
  }
  bool operator==(const Pattern&) const = default;
};

// Whether a pattern is still about the same thing with fewer traits.
bool KeepsCore(const Traits& needed, const Traits& fewer);

enum class Kinship : uint8_t {
  kUnrelated,
  kDistant,  // The same calls, and something else in common.
  kRelated,  // Perhaps one bug, perhaps two.
  kSame,
};

// Compares a minimized failure, with the traits `minimal` and the pattern `found`, to a known one.
Kinship KinshipOf(const Pattern& known, const Pattern& found, const Traits& minimal);

}  // namespace mpifuzz
