// Turns a failed case into the smallest one that fails alike, and a pattern for its kind.
#pragma once

#include <vector>

#include "src/campaign/pattern.h"
#include "src/campaign/runner.h"
#include "src/reduce/minimize.h"

namespace mpifuzz {

// The way from a failed case towards its minimal form.
struct Trail {
  std::vector<FailedCase> cases;  // Each smaller than the one before.
  Effort spent = 0;
  Seconds took{};
  bool complete = false;   // No edit makes the last case smaller.
  bool phantom = false;    // Not even the first case fails in fresh ranks.
  bool stateful = false;   // The case changes its process for good, so only a failure in fresh ranks counts.
  bool once_only = false;  // Its loop fails only once in a process, so only a pass in fresh ranks counts too.
  bool recalled = false;   // It is of a failure that its case alone did not show.
  std::optional<bool> forked{};  // Whether forked ranks show it, and so serve for minimizing.
  TriedCases tried{};            // Which a later turn need not try again.
};

// Roughly, of Investigator::Persists for a leak. It goes by the clock.
Effort EffortOfProof(const Trail& trail);

struct Investigation {
  Trail trail;
  Pattern pattern;
  // Where the first symptom turned out to follow from wrong bounds, the pattern of that symptom.
  std::optional<Pattern> consequence;
  std::vector<Pattern> siblings{};  // With one option or call exchanged, and the very same failure.

  const FailedCase& Minimal() const { return trail.cases.back(); }

  // Whether the pattern can be trusted. A case that will not shrink usually depends on how memory is laid
  // out.
  bool Solid() const {
    constexpr size_t kManyTypes = 5;
    return trail.complete &&
           (Minimal().c.types.nodes().size() < kManyTypes || pattern.needed[Bit(Trait::kDeep)]);
  }
};

class Investigator {
 public:
  // Stays clear of `known` bugs that the case does not already show. Once `hurry` passes, makes do with the
  // smallest case so far.
  Investigator(Runner& runner, std::vector<Pattern> known, const Deadline& hurry)
      : runner_(runner), known_(std::move(known)), hurry_(hurry) {}

  // Nothing if the case does not fail again. `thorough` also tries fresh ranks.
  std::optional<FailedCase> Reproduce(const FailedCase& seen, bool thorough);

  // Whether a failure that is cheap to repeat comes each time.
  bool IsSteady(const FailedCase& failed);

  // Finds out what trying it takes. The ranks must be those that it has just failed in.
  Trail TrailOfRecalled(FailedCase failed);

  // Extends the trail, for about `effort` at most.
  void Shrink(Trail& trail, Effort effort);

  Investigation Conclude(Trail trail);
  // False for a hang that ends when given longer, and for a heap that stops growing.
  bool Persists(Trail& trail);

 private:
  std::optional<FailedCase> ReproduceAsItIs(const FailedCase& seen, bool thorough);
  void Reduce(Trail& trail);
  void StartAgain(Trail& trail, bool stateful);
  std::optional<FailedCase> ReproduceInForks(const FailedCase& seen);
  bool Repeats(const Trail& trail);
  Pattern Generalize(const FailedCase& minimal);
  std::vector<Pattern> SiblingsOf(const FailedCase& minimal, const Pattern& pattern);
  void ShortenLoop(Trail& trail);
  Traits GainedOfKnownBugs(const Case& candidate, const FailedCase& model) const;
  std::optional<FailedCase> RunLike(const Case& candidate, const FailedCase& model);
  std::optional<FailedCase> WrongBoundsIn(const Case& c);
  std::optional<FailedCase> FailsLike(const Case& candidate, const FailedCase& model);
  bool OutOfTime() const { return hurry_.Passed() || runner_.effort() > effort_limit_; }

  Runner& runner_;
  std::vector<Pattern> known_;
  const Deadline& hurry_;
  Effort effort_limit_ = 0;
  bool fresh_ranks_ = false, always_fresh_ = false;
};

}  // namespace mpifuzz
