// What the generator must reach, and what its options must keep out.
#include <gmock/gmock.h>

#include "src/case/errors.h"
#include "src/case/validate.h"
#include "src/generate/generator.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

void ForCases(const GeneratorOptions& options, int count, const std::function<void(const Case&)>& visit) {
  Generator generator(options);
  Case c;
  for (int64_t i = 0; i < count; ++i) {
    // Every case of another swarm.
    generator.Generate(i * 100, i % 4 == 0 ? 2 : 1, c);
    visit(c);
  }
}

Traits Reached(const GeneratorOptions& options, int count) {
  Traits reached;
  TraitFinder finder;
  ForCases(options, count, [&](const Case& c) {
    for (const Traits& step : finder.Of(c)) reached |= step;
  });
  return reached;
}

TEST(Generate, ReachesEveryTraitConstructorLeafAndOption) {
  Traits reached = Reached({}, 5000);
  TraitFinder finder;
  Case c;
  for (int i = 0; i < 6000; ++i) {
    const Theme theme = i % 4 == 0 ? static_cast<Theme>(i / 4 % 9) : Theme::kPrograms;
    Generator({.theme = theme}).Generate(i * int64_t{100}, i % 50 == 1 ? 9 : 1 + i % 3, c);
    for (const Traits& step : finder.Of(c)) reached |= step;
  }
  std::vector<std::string> missed = TraitNames(~reached);
  std::erase_if(missed, [](const std::string& name) { return name.empty() || name.starts_with("after:"); });
  // These stand for the default, or have a trait of another name, and are never set.
  EXPECT_THAT(missed, testing::ElementsAre("MPI_CHAR", "Plain", "barrier", "put", "read", "write"));
}

TEST(Generate, MessagesEndOnBothSidesOfALimitInForce) {
  constexpr int kLimit = 1301;
  const auto count_near = [](int32_t limit_in_force) {
    std::array<int, 2> near{};
    ForCases({.features = SelectFeatures({"send"}, {}), .limits_bytes = {limit_in_force}}, 600,
             [&](const Case& c) {
               const auto* first = c.steps.empty() ? nullptr : std::get_if<Transfer>(c.steps.data());
               const int64_t beyond = first == nullptr ? -kLimit : BytesOf(c.types, first->from) - kLimit;
               if (std::abs(beyond) < 100) ++near[beyond > 0 ? 1 : 0];
             });
    return near;
  };
  EXPECT_GT(count_near(kLimit)[0], 15 + count_near(0)[0]);
  EXPECT_GT(count_near(kLimit)[1], count_near(0)[1]);
}

TEST(Generate, ConnectionsOpenWithAllPairs) {
  Case c;
  for (int i = 0; i < 50; ++i) {
    Generator({.features = SelectFeatures({"connect", "messages"}, {}), .theme = Theme::kConnect})
        .Generate(i, 4, c);
    ASSERT_TRUE(IsMark(c.steps.at(0), Mark::kInit));
    EXPECT_EQ(std::get<Messages>(c.steps.at(1)).traffic, Traffic::kAllPairs);
    EXPECT_FALSE(Validate(c));
  }
}

TEST(Generate, ACaseDependsOnlyOnItsSeedAndNumber) {
  Generator in_order({.seed = 7});
  Case first, second;
  for (int64_t i = 0; i <= 41; ++i) in_order.Generate(i, 1, first);
  Generator({.seed = 7}).Generate(41, 1, second);
  EXPECT_EQ(first, second);
  Generator({.seed = 8}).Generate(41, 1, second);
  EXPECT_NE(first, second);
}

TEST(Generate, OnlyAndSkipKeepFeaturesOut) {
  const Traits reached =
      Reached({.features = SelectFeatures({"pack", "SEND"}, {"darray", "bottom", "large-count"})}, 1000);
  EXPECT_THAT(TraitNames(reached), testing::IsSupersetOf({"Pack", "Send", "subarray"}));
  for (const char* absent :
       {"External32", "Size", "GetCount", "Contents", "darray", "Bottom", "LargeCall", "LargeConstructor"}) {
    EXPECT_THAT(TraitNames(reached), testing::Not(testing::Contains(absent)));
  }
}

TEST(Generate, BadSelectionsAreRefused) {
  EXPECT_THROW(SelectFeatures({"pakc"}, {}), InputError);
  EXPECT_THROW(SelectFeatures({"pack"}, {"pack"}), InputError);
  EXPECT_THROW(SelectFeatures({}, {"pack", "send", "external32", "query", "decode", "status", "huge",
                                   "messages", "partitioned", "collective", "neighbor", "reduction"}),
               InputError);
}

TEST(Generate, PayloadSetsTheMean) {
  for (const int64_t wanted : {40, 700, 21000}) {
    double bytes = 0, transfers = 0;
    ForCases({.features = SelectFeatures({"pack", "send"}, {}), .mean_payload_bytes = wanted}, 500,
             [&](const Case& c) {
               for (const Step& step : c.steps) {
                 if (const auto* transfer = std::get_if<Transfer>(&step)) {
                   bytes += static_cast<double>(BytesOf(c.types, transfer->from));
                   ++transfers;
                 }
               }
             });
    EXPECT_NEAR(bytes / transfers / static_cast<double>(wanted), 1, 0.12) << wanted;
  }
}

}  // namespace
}  // namespace mpifuzz
