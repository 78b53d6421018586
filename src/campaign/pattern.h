// What a known failure looks like, and when two are taken for one bug.
#pragma once

#include "src/campaign/symptom.h"

namespace mpifuzz {

bool IsOfProgram(const Traits& traits);

// Programs reach the same few copying routines in many ways, and damage that they do shows in many places. So
// for them the site of a crash says little.
inline bool SiteCounts(const Traits& traits, const Symptom& symptom) {
  return !IsOfProgram(traits) || symptom.area == Area::kSanitized;
}

struct Pattern {
  Symptom symptom;
  Traits needed;
  uint64_t site = 0;                // Of a crash; see Failure::site.
  std::optional<Function> gave_up;  // See Diagnosis.
  int signal = 0;
  uint64_t family = 0;    // See SanitizerReport.
  bool stateful = false;  // Damages its process, so that later cases fail too.
  Setup setup{};          // What it needs of one.

  // Whether a step would probably show this failure, in any way.
  bool Covers(const Traits& step) const { return Includes(step, needed); }
  bool Explains(const Diagnosis& diagnosis) const {
    return diagnosis.symptom == symptom &&
           (diagnosis.site == site || !SiteCounts(diagnosis.traits, symptom)) &&
           (symptom.kind == Failure::kSanitizerWarning ||
            (Covers(diagnosis.traits) && diagnosis.setup.Includes(setup)));
  }
  // Its traits and its setup, in words that are stable across versions.
  std::vector<std::string> Names() const;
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
