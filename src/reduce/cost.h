#pragma once

#include <compare>

#include "src/case/case.h"

namespace mpifuzz {

// How hard a case is to read. The minimizer only ever lowers it, so it ends.
struct Cost {
  int64_t steps = 0;
  int64_t structure = 0;
  int64_t leaves = 0;
  double magnitudes = 0;

  auto operator<=>(const Cost&) const = default;
};

Cost CostOf(const Case& c);

}  // namespace mpifuzz
