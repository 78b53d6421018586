// Guidance for a library that reports no edges: the combinations in a case that libraries have code for.
#pragma once

#include <vector>

#include "src/case/case.h"

namespace mpifuzz {

constexpr uint32_t kCaseFeatureCount = 1 << 18;

// Overwrites `features` with numbers below kCaseFeatureCount. `waited_steps` is of the case's run; see
// RankState.
void ListCaseFeatures(const Case& c, uint64_t waited_steps, std::vector<uint32_t>& features);

}  // namespace mpifuzz
