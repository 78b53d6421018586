#pragma once

#include "src/store/out_dir.h"

namespace mpifuzz {

// Writes the files that sum up all findings of an output folder: report.html, and baseline.txt, which also
// gets `still_known`. Throws SetupError.
void SaveSummaries(const OutDir& out, const Stats& stats, const std::vector<Finding>& still_known);

}  // namespace mpifuzz
