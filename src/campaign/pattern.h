// What a known failure looks like.
#pragma once

#include "src/campaign/symptom.h"
#include "src/store/finding.h"
#include "src/tune/tuning.h"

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
  bool seldom = false;    // It shows only in some of many runs.
  Results spread{};       // Of its case, on the other versions that were asked for.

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

StoredPattern Stored(const Pattern& pattern);
// With no site. Nothing if it needs a setting that the library lacks.
std::optional<Pattern> Restored(const StoredPattern& stored, const Tuning& tuning);

Clue ClueOf(const Pattern& pattern);
std::optional<Pattern> Restored(const Clue& clue, const Tuning& tuning);

// Depends only on the symptom and what the pattern needs, so it is the same from run to run.
std::string FindingId(const Pattern& pattern);

}  // namespace mpifuzz
