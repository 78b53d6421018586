// The minimizer, with made-up faults for predicates.
#include "src/reduce/minimize.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "src/case/print.h"
#include "src/generate/generator.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

// Minimizes the first few generated cases that have a step with all of `needed`.
std::vector<Case> MinimalCasesWith(std::initializer_list<int> needed) {
  Traits pattern;
  for (const int bit : needed) pattern.set(bit);
  TraitFinder finder;
  const auto fails = [&](const Case& c) {
    return std::ranges::any_of(finder.Of(c), [&](const Traits& step) { return Includes(step, pattern); });
  };
  Generator generator({.mean_payload_bytes = 100});
  std::vector<Case> minimal;
  Case c;
  for (int64_t i = 0; minimal.size() < 6; ++i) {
    generator.Generate(i * 100, 1 + static_cast<int>(i % 2), c);
    TriedCases tried;
    if (fails(c)) minimal.push_back(Minimize(c, fails, [] { return false; }, tried));
  }
  return minimal;
}

TEST(Minimize, DifferentCasesOfOneFaultMeet) {
  for (const Case& c : MinimalCasesWith({Bit(Trait::kExternal32), kFirstLeafBit + Index(TypeId::kWCHAR)})) {
    EXPECT_EQ(PrintCase(c), "mpifuzz-case 1\nexternal32 from=[1*MPI_WCHAR]\nend\n");
  }
}

TEST(Minimize, OnlyTheNeededLevelAndRankRemain) {
  for (const Case& c : MinimalCasesWith({Bit(Trait::kMoves), Bit(Trait::kNegativeStride)})) {
    EXPECT_EQ(c.ranks, 1) << PrintCase(c);
    EXPECT_EQ(c.steps.size(), 1) << PrintCase(c);
    EXPECT_EQ(c.types.nodes().size(), 1) << PrintCase(c);
  }
}

TEST(Minimize, StepsThatPrepareTheFaultRemain) {
  for (const Case& c : MinimalCasesWith({Bit(Trait::kReleased), Bit(Trait::kSend), Bit(Trait::kTwoRanks)})) {
    EXPECT_EQ(c.ranks, 2) << PrintCase(c);
    EXPECT_EQ(c.steps.size(), 2) << PrintCase(c);
  }
}

}  // namespace
}  // namespace mpifuzz
