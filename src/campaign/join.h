// Joins the findings and the records of one campaign to another.
#pragma once

#include "src/store/out_dir.h"
#include "src/tune/tuning.h"

namespace mpifuzz {

struct JoinCounts {
  size_t added = 0, folded = 0;
};

// `from` is not changed, and joining it again changes nothing. Findings are folded as in a run. Throws
// InputError before it writes, and SetupError.
JoinCounts JoinCampaign(const OutDir& from, const OutDir& into, const Tuning& tuning);

}  // namespace mpifuzz
