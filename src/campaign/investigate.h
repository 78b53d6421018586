// Turns a failed case into the smallest one that fails alike, and a pattern for its kind.
#pragma once

#include <vector>

#include "src/campaign/pattern.h"
#include "src/campaign/runner.h"

namespace mpifuzz {

struct Investigation {
  FailedCase minimal;
  Pattern pattern;
  // Where the first symptom turned out to follow from wrong bounds, the pattern of that symptom.
  std::optional<Pattern> consequence;
  bool complete;  // False if minimizing was cut short.
};

class Investigator {
 public:
  // Stays clear of `known` bugs that the case does not already show. Once `hurry` passes, makes do with the
  // smallest case so far.
  Investigator(Runner& runner, std::vector<Pattern> known, const Deadline& hurry)
      : runner_(runner), known_(std::move(known)), hurry_(hurry) {}

  // Nothing if the case does not fail again. `thorough` also tries fresh ranks.
  std::optional<FailedCase> Reproduce(const FailedCase& seen, bool thorough);

  Investigation Investigate(FailedCase failed);

 private:
  bool Shrink(FailedCase& failed);  // Whether it finished.
  Pattern Generalize(const FailedCase& minimal);
  std::optional<FailedCase> WrongBoundsIn(const Case& c);
  std::optional<FailedCase> FailsLike(const Case& candidate, const FailedCase& model);
  bool OutOfTime() const { return hurry_.Passed() || runner_.effort() > effort_limit_; }

  Runner& runner_;
  std::vector<Pattern> known_;
  const Deadline& hurry_;
  Effort effort_limit_ = 0;
};

}  // namespace mpifuzz
