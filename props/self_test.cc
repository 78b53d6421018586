// Properties of mpifuzz itself. They need no MPI library.
#include <gtest/gtest.h>

#include "props/cases.h"
#include "src/case/parse.h"
#include "src/case/print.h"
#include "src/case/validate.h"
#include "src/model/literal_map.h"
#include "src/plan/planner.h"
#include "src/reduce/cost.h"
#include "src/reduce/minimize.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

const GeneratorOptions kSmall{.mean_payload_bytes = 64};

std::string BrokenRuleOf(const Case& c) { return Validate(c).value_or(BrokenRule{}).rule; }

TEST(Self, GeneratedCasesAreValid) {
  CheckProperty(4000, Cases(), [](const Case& c) { RC_ASSERT(BrokenRuleOf(c).empty()); });
  CheckProperty(300, Cases({}, 5), [](const Case& c) { RC_ASSERT(BrokenRuleOf(c).empty()); });
}

TEST(Self, GeneratedCasesUseOnlyWhatTheLibraryHas) {
  Capabilities sparse;
  for (const TypeId leaf : {TypeId::kCHAR, TypeId::kINT, TypeId::kWCHAR}) sparse.leaves.set(Index(leaf));
  CheckProperty(1000, Cases({.capabilities = sparse, .mean_payload_bytes = 64}),
                [&](const Case& c) { RC_ASSERT(FirstMissing(c, sparse).empty()); });
}

TEST(Self, ModelAgreesWithLiteralTypeMaps) {
  CheckProperty(2500, Cases(kSmall),
                [](const Case& c) { RC_ASSERT(DifferenceFromLiteralMaps(c.types).empty()); });
}

TEST(Self, TextRoundTrips) {
  CheckProperty(1500, Cases(kSmall),
                [](const Case& c) { RC_ASSERT(ParseCase(PrintCase(c), "printed") == c); });
}

TEST(Self, ReducedCasesAreValidAndRoundTrip) {
  CheckProperty(60, Cases(kSmall), [](const Case& c) {
    // Accepts an arbitrary third of the candidates, so that every reducer gets its turn on every size of
    // case.
    int candidates = 0;
    const auto accept_some = [&](const Case& candidate) {
      RC_ASSERT(BrokenRuleOf(candidate).empty());
      RC_ASSERT(ParseCase(PrintCase(candidate), "reduced") == candidate);
      return ++candidates % 3 == 0;
    };
    const Case reduced = Minimize(c, accept_some, [&] { return candidates > 150; });
    RC_ASSERT(CostOf(reduced) <= CostOf(c));
    RC_ASSERT(DifferenceFromLiteralMaps(reduced.types).empty());
  });
}

TEST(Self, SteeringLeavesAValidCaseWithoutThePattern) {
  const Traits pattern = Traits().set(Bit(Trait::kMoves)).set(Bit(Trait::kListed));
  CheckProperty(500, Cases(kSmall), [&](const Case& c) {
    TraitFinder finder;
    const auto covered = [&](const Traits& step) { return Includes(step, pattern); };
    const auto expected_steps = std::ssize(c.steps) - std::ranges::count_if(finder.Of(c), covered);
    Case steered = c;
    finder.Steer(steered, {&pattern, 1});
    RC_ASSERT(std::ssize(steered.steps) == expected_steps);
    RC_ASSERT(std::ranges::none_of(finder.Of(steered), covered));
    RC_ASSERT(BrokenRuleOf(steered).empty());
  });
}

// The driver reads a rank's failure in the plan for all ranks.
TEST(Self, EachRanksPlanIsItsPartOfTheWhole) {
  CheckProperty(300, Cases(kSmall, 3), [](const Case& c) {
    Planner whole_planner, part_planner;
    const Plan& whole = whole_planner.Lower(c);
    for (int rank = 0; rank < c.ranks; ++rank) {
      const Plan& part = part_planner.Lower(c, rank);
      const auto is_its = [&](const Op& op) { return op.rank == rank || op.rank == Op::kEveryRank; };
      RC_ASSERT(std::ssize(part.ops) == std::ranges::count_if(whole.ops, is_its));
      for (const Op& op : part.ops) {
        const Op& same = whole.ops[op.index];
        RC_ASSERT(is_its(same) && same.kind == op.kind && same.call.function == op.call.function &&
                  same.step == op.step);
      }
    }
  });
}

}  // namespace
}  // namespace mpifuzz
