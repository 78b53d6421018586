#pragma once

#include "src/campaign/baseline.h"
#include "src/campaign/search.h"

namespace mpifuzz {

// The counts and times of a run so far.
Stats StatsOf(const SearchProgress& progress, const Coverage& coverage, Clock::time_point start);

// By harm. `seen` are the entries that the ledger has, with their hits.
std::vector<BaselineStatus> StatusOf(const std::vector<Baseline::Entry>& entries,
                                     const std::vector<Finding>& seen);

}  // namespace mpifuzz
