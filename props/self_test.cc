// Properties of mpifuzz itself. They need no MPI library.
#include <gtest/gtest.h>

#include <set>

#include "props/cases.h"
#include "props/rendezvous.h"
#include "src/case/parse.h"
#include "src/case/print.h"
#include "src/case/validate.h"
#include "src/model/literal_map.h"
#include "src/mutate/mutator.h"
#include "src/mutate/used_features.h"
#include "src/plan/planner.h"
#include "src/reduce/cost.h"
#include "src/reduce/minimize.h"
#include "src/report/layout.h"
#include "src/steer/step_traits.h"
#include "src/wire/case_codec.h"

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
    TriedCases tried;
    const Case reduced = Minimize(c, accept_some, [&] { return candidates > 150; }, tried);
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

struct ProgramKind {
  Theme theme;
  int ranks, cases;
};

void CheckPrograms(int fraction, const std::function<void(const Case&)>& property) {
  using enum Theme;
  for (const auto [theme, ranks, cases] : {ProgramKind{kPrograms, 1, 600},
                                           {kPrograms, 2, 600},
                                           {kPrograms, 3, 400},
                                           {kPrograms, 5, 400},
                                           {kPrograms, 12, 100},
                                           {kPrograms, 128, 10},
                                           {kOneSided, 3, 300},
                                           {kFiles, 1, 300},
                                           {kFiles, 4, 400},
                                           {kThreads, 2, 100},
                                           {kLifecycle, 3, 200},
                                           {kLeaks, 2, 100},
                                           {kScale, 2, 400},
                                           {kGiant, 2, 20}}) {
    CheckProperty(std::max(cases / fraction, 1),
                  Cases({.theme = theme, .memory_bytes = int64_t{5} << 30}, ranks), property);
  }
}

TEST(Programs, AreValidAndRoundTrip) {
  CheckPrograms(1, [](const Case& c) {
    RC_ASSERT(BrokenRuleOf(c).empty());
    RC_ASSERT(ParseCase(PrintCase(c), "printed") == c);
  });
}

TEST(Programs, StayValidWhenSteered) {
  for (const char* option : {"pending", "by=waitall", "thread", "repeat", "Collective"}) {
    const Traits pattern = Traits().set(TraitBit(option).value());
    CheckPrograms(10, [&](Case c) {
      TraitFinder().Steer(c, {&pattern, 1});
      RC_ASSERT(BrokenRuleOf(c).empty());
    });
  }
}

TEST(Programs, ReduceToValidOnes) {
  CheckPrograms(100, [](const Case& c) {
    int candidates = 0;
    Planner planner;
    const auto accept_some = [&](const Case& candidate) {
      RC_ASSERT(BrokenRuleOf(candidate).empty());
      planner.Lower(candidate, candidate.ranks - 1);
      return ++candidates % 7 == 0;
    };
    TriedCases tried;
    Minimize(c, accept_some, [&] { return candidates > 100; }, tried);
  });
}

TEST(Programs, FinishWithNoBuffering) {
  CheckPrograms(2, [](const Case& c) { RC_ASSERT(DeadlockIn(c).empty()); });
}

TEST(Programs, SurviveTheirEncoding) {
  Case decoded;
  std::string bytes;
  const auto round_trips = [&](const Case& c) {
    Encode(c, bytes);
    Decode(bytes, decoded);
    RC_ASSERT(decoded == c);
  };
  CheckProperty(500, Cases(kSmall), round_trips);
  CheckPrograms(10, round_trips);
}

// As an engine does: short chains of mutants, with crossovers. Gives the mutations that made one.
std::set<size_t> Breed(const GeneratorOptions& options, int ranks,
                       const std::function<void(const Case&)>& check) {
  Mutator mutator(options, ranks);
  Choices choices(1);
  std::vector<std::string> corpus = {"no case"};
  std::set<size_t> mutations;
  for (int i = 0; i < 1500 && !testing::Test::HasFailure(); ++i) {
    const Case mutant = mutator.Mutate(i % 4 == 0 ? choices.From(corpus) : corpus.back(),
                                       i % 2 == 0 ? "" : choices.From(corpus));
    const std::string text(mutator.Text());
    SCOPED_TRACE(text);
    const Case c = ParseCase(text, "mutant");
    EXPECT_TRUE(c == mutant && c.ranks == ranks);
    check(c);
    mutations.insert(mutator.mutation());
    corpus.push_back(text);
  }
  return mutations;
}

TEST(Mutants, AreValidAndEveryMutationMakesSome) {
  std::set<size_t> mutations =
      Breed(kSmall, 1, [](const Case& c) { EXPECT_EQ(DifferenceFromLiteralMaps(c.types), ""); });
  mutations.merge(Breed({.mean_payload_bytes = 64, .theme = Theme::kPrograms}, 3,
                        [](const Case& c) { EXPECT_EQ(DeadlockIn(c), ""); }));
  EXPECT_EQ(mutations.size(), kMutations.size());
}

TEST(Mutants, AreEmptyWhereNothingFits) {
  Mutator mutator({.mean_payload_bytes = 64, .theme = Theme::kOneSided, .memory_bytes = 8}, 2);
  EXPECT_TRUE(mutator.Mutate("").steps.empty());
}

TEST(Mutants, KeepToTheSelectionAndTheLibrary) {
  GeneratorOptions options{.features = SelectFeatures({"pack", "vector"}, {"negative", "exotic", "bottom"}),
                           .mean_payload_bytes = 64};
  options.capabilities.c_calls = false;
  Breed(options, 1, [](const Case& c) {
    for (const Feature feature : {Feature::kSend, Feature::kNegative, Feature::kExotic, Feature::kBottom,
                                  Feature::kLargeCount, Features::FeatureOf(Constructor::kSubarray)})
      EXPECT_FALSE(UsedFeatures(c).Has(feature)) << FeatureNames()[static_cast<int>(feature)];
    EXPECT_LE(LargestSide(c), 4 * 64 + 64);
  });
}

TEST(Pictures, HoldTheirElementsHoweverLargeTheType) {
  CheckProperty(300, Cases({.mean_payload_bytes = 64}), [](const Case& c) {
    for (int i = kLeafCount; i < c.types.end(); ++i) {
      const Picture picture = PictureOfType(c.types, TypeId{i});
      RC_ASSERT(picture.outline.empty() == (c.types.ShapeOf(TypeId{i}).bytes == 0));
      for (const Element& element : picture.elements)
        RC_ASSERT(element.offset >= picture.whole.offset && element.end() <= picture.whole.end());
    }
  });
}

}  // namespace
}  // namespace mpifuzz
