#pragma once

#include "src/store/out_dir.h"

namespace mpifuzz {

// Brings up to date what covers all the runs of a folder: stats.json, the hits of each finding, report.html
// and baseline.txt. The last also gets the findings that are `still_known`.
void SaveSummaries(const OutDir& out, const std::vector<RunRecord>& runs,
                   const std::vector<Finding>& still_known);

}  // namespace mpifuzz
