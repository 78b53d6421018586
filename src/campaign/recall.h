// Reproduces a failure that its case alone does not show: by a loop, or with earlier cases of its process.
#pragma once

#include "src/campaign/runner.h"

namespace mpifuzz {

constexpr Effort kEffortOfRecall = 12'000'000;

// One case, perhaps of many runs, that fails in fresh ranks as `seen` did; or nothing. Takes seconds: after
// the loops, `effort` goes to finding the earlier cases, and as much to dropping those that do not matter.
std::optional<FailedCase> Recall(const FailedCase& seen, const Past& past, Runner& runner,
                                 const Deadline& hurry, Effort effort = kEffortOfRecall);

// `c` with at least so many runs, rounded up to a round number, unless they would take more than `effort`.
Case Looped(Case c, int64_t runs, Effort effort);

// The runs that let `smaller` make as many calls as `c` does in all of its own.
int64_t EquivalentRuns(const Case& c, const Case& smaller);

}  // namespace mpifuzz
