// A campaign as a whole.
#pragma once

#include "src/store/run_record.h"

namespace mpifuzz {

// Counts are sums, `wall_s` is the time in which any run was at work, and what cannot be summed is the
// latest.
Stats TotalsOf(const std::vector<RunRecord>& runs);

std::map<std::string, int64_t> HitsOf(const std::vector<RunRecord>& runs);

}  // namespace mpifuzz
