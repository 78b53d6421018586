// The rules for the steps of a program, and for how they follow one another.
#pragma once

#include <optional>
#include <string>

#include "src/case/case.h"

namespace mpifuzz {

constexpr int64_t kMaxProgramSteps = 16'000;  // With repeats written out. Each needs two tags of its own.
constexpr int64_t kMaxProgramCalls = 4'000'000;
constexpr int64_t kMaxLayoutBytes = int64_t{64}
                                    << 20;  // Of a buffer that the model has to lay out in memory.
constexpr int64_t kMaxProgramBytes = int64_t{16} << 30;
constexpr int kMaxThreads = 16, kMaxUserOperations = 32;
constexpr int64_t kMinSoakRuns = 50;

struct BrokenRule {
  size_t step;
  std::string rule;
  bool of_data = false;  // Other layouts might mend it.
};

// Looks at the program steps alone.
std::optional<BrokenRule> BrokenProgramRule(const Case& c);

// Whether copies of the type are a row of bytes that may hold anything.
bool IsDense(const TypeTable& types, TypeId type);

}  // namespace mpifuzz
