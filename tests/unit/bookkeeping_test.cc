// How findings are folded, how the search is steered, and in what order failures are examined.
#include <gmock/gmock.h>

#include "src/campaign/inbox.h"
#include "src/campaign/kinship.h"
#include "src/campaign/ledger.h"

namespace mpifuzz {
namespace {

constexpr Symptom kWrongData{Area::kTransfer, Failure::kMismatch}, kCrash{Area::kTransfer, Failure::kCrash};

Traits Named(const std::string& names) { return TraitsNamed(names, "test"); }

Pattern Of(const std::string& names, Symptom symptom = kWrongData, uint64_t site = 0) {
  return {.symptom = symptom, .needed = Named(names), .site = site};
}
Kinship Compare(const Pattern& known, const Pattern& found) { return KinshipOf(known, found, found.needed); }

const Breadth& DefaultBreadth() {
  static const Breadth kBreadth({.mean_payload_bytes = 64}, 0);
  return kBreadth;
}

TEST(Folding, OneConditionUnderOtherConstructorsIsOneBug) {
  EXPECT_EQ(
      Compare(Of("Moves NegativeExtent Nested contiguous"), Of("Moves NegativeExtent Nested vector Offset")),
      Kinship::kSame);
}

TEST(Folding, CrashesAtOneInstructionAreOneBug) {
  EXPECT_EQ(Compare(Of("Moves Cyclic", kCrash, 7), Of("Moves EmptyType", kCrash, 7)), Kinship::kSame);
  EXPECT_EQ(Compare(Of("Moves Cyclic", kCrash, 7), Of("Moves EmptyType", kCrash, 8)), Kinship::kUnrelated);
}

TEST(Folding, DifferentBugsStayApart) {
  EXPECT_LT(Compare(Of("EmptyType Nested contiguous darray", {Area::kLifetime, Failure::kError}),
                    Of("EmptyType Nested dup indexed", {Area::kLifetime, Failure::kCrash})),
            Kinship::kSame);
  EXPECT_EQ(Compare(Of("Moves External32 WideChar"), Of("Moves External32 LongDouble")), Kinship::kUnrelated);
  EXPECT_EQ(Compare(Of("Moves External32 LongDouble"), Of("Moves LongDouble")), Kinship::kUnrelated);
  EXPECT_LT(Compare(Of("Moves Derived"), Of("Moves Derived NegativeStride")), Kinship::kSame);
  EXPECT_LT(Compare(Of("Moves NegativeStride vector"), Of("Moves NegativeStride hvector")), Kinship::kSame);
  EXPECT_LT(Compare(Of("Moves NegativeStride Pack"), Of("Moves NegativeStride Send")), Kinship::kSame);
  EXPECT_LT(Compare(Of("Collective ignored=null reduce"), Of("Collective ignored=null allgatherv")),
            Kinship::kSame);
}

TEST(Folding, APatternIsNotWidenedToAWholeOperation) {
  const Traits needed = Named("Commit Derived GetElements Listed Mixed struct");
  EXPECT_TRUE(KeepsSubject(needed, Named("Commit Derived GetElements struct")));
  EXPECT_FALSE(KeepsSubject(needed, Named("Commit Derived GetElements Listed")));
}

TEST(Folding, TheStatusOfAPersistentRequestIsAnotherBug) {
  constexpr Symptom kWrongStatus{Area::kStatus, Failure::kMismatch};
  EXPECT_LT(Compare(Of("Messages traffic=null receive=persistent", kWrongStatus),
                    Of("Messages traffic=null receive=nonblocking", kWrongStatus)),
            Kinship::kSame);
}

TEST(Folding, AnObjectFreedTooEarlyIsOneBugHoweverItShows) {
  EXPECT_EQ(Compare(Of("Collective allgather free_types style=persistent"),
                    Of("Collective allreduce free_types op=user style=persistent", kCrash, 7)),
            Kinship::kSame);
}

TEST(Folding, RelativesStayApartUnlessOneWasNotMinimized) {
  Ledger ledger(DefaultBreadth());
  const Pattern third = Of("Moves Complex Fortran");
  for (const char* known : {"Moves Complex LongDouble", "Moves Complex Quad"})
    ledger.AddPattern(ledger.Add({}), Of(known), true);
  EXPECT_EQ(ledger.FindDuplicate(third, third.needed, true), std::nullopt);
  EXPECT_EQ(ledger.FindDuplicate(third, third.needed, false), 0);
}

TEST(Folding, VersionsDecideBetweenRelativesAndPartTwins) {
  Pattern known = Of("Moves Complex LongDouble"), relative = Of("Moves Complex Quad"), twin = known;
  known.spread = relative.spread = {{"A 1", Result::kPasses}, {"A 2", Result::kFails}};
  twin.spread = {{"A 1", Result::kFails}, {"A 2", Result::kFails}};
  EXPECT_EQ(Compare(known, relative), Kinship::kSame);
  EXPECT_EQ(Compare(known, twin), Kinship::kRelated);
  relative.spread = twin.spread;
  EXPECT_EQ(Compare(twin, relative), Kinship::kRelated) << "most bugs are in every version";
}

Pattern Under(const std::string& text, SettingKind kind) {
  Pattern pattern = Of("Moves Collective NegativeExtent");
  pattern.setup.settings = {{text, kind}};
  return pattern;
}

TEST(Folding, EachAlgorithmHasItsOwnBugsButEachSizeDoesNot) {
  const Pattern plain = Of("Moves Collective NegativeExtent"),
                ring = Under("A=ring", SettingKind::kAlgorithm);
  EXPECT_EQ(Compare(ring, Under("A=tree", SettingKind::kAlgorithm)), Kinship::kUnrelated);
  EXPECT_EQ(Compare(plain, ring), Kinship::kUnrelated);
  Pattern crash = ring;
  crash.symptom = kCrash;
  EXPECT_EQ(Compare(ring, crash), Kinship::kSame);
  EXPECT_NE(FindingId(plain), FindingId(ring));
  const Pattern small = Under("S=101", SettingKind::kSize), larger = Under("S=205", SettingKind::kSize);
  EXPECT_EQ(Compare(small, larger), Kinship::kSame);
  EXPECT_EQ(Compare(small, Under("OTHER=300", SettingKind::kSize)), Kinship::kSame);
  EXPECT_EQ(FindingId(small), FindingId(larger));
}

TEST(Folding, AnAlgorithmThatBreaksEveryWayToMakeACommunicatorIsOneBug) {
  const auto making = [](const std::string& way, const std::string& setting) {
    Pattern pattern = Of(way, {Area::kCommunicators, Failure::kCrash});
    pattern.setup.settings = {{setting, SettingKind::kAlgorithm}};
    return pattern;
  };
  EXPECT_EQ(Compare(making("comm_dup", "A=ring"), making("cart", "A=ring")), Kinship::kSame);
  EXPECT_LT(Compare(making("comm_dup", "A=ring"), making("cart", "A=tree")), Kinship::kSame);
}

TEST(Steering, APatternIsAvoidedOnlyUnderItsSettings) {
  Ledger ledger(DefaultBreadth());
  const Pattern ring = Under("A=ring", SettingKind::kAlgorithm);
  ledger.AddPattern(ledger.Add({}), ring, true);
  EXPECT_FALSE(ledger.Attribute({.symptom = kWrongData, .traits = ring.needed}, 1));
  EXPECT_EQ(ledger.Avoided().size(), 0U);
  EXPECT_EQ(ledger.Avoided(ring.setup).size(), 1U);
}

// Users' scripts and baselines hold IDs.
TEST(Folding, AnIdDependsOnlyOnTheSymptomAndThePattern) {
  EXPECT_EQ(FindingId(Of("Strided Offset NegativeStride Derived", {Area::kBounds, Failure::kMismatch})),
            "bounds-wrong-bb1c666c");
}

// The share of 1,000 batches in which the pattern is avoided, if an open batch meets it `hits` times.
double ShareAvoided(const Pattern& pattern, int hits) {
  Ledger ledger(DefaultBreadth());
  ledger.AddPattern(ledger.Add({}), pattern, true);
  int avoided = 0;
  for (int batch = 0; batch < 1000; ++batch) {
    const bool closed = !ledger.Avoided().empty();
    avoided += closed ? 1 : 0;
    for (int i = 0; i < hits && !closed; ++i)
      EXPECT_TRUE(ledger.Attribute({.symptom = pattern.symptom, .traits = pattern.needed}, kEffortOfFailure));
    ledger.Earn(10'000);
  }
  return avoided / 1000.0;
}

TEST(Steering, APatternThatOftenFailsIsAvoidedButNotAlways) {
  EXPECT_THAT(ShareAvoided(Of("Moves External32 WideChar"), 10),
              testing::AllOf(testing::Gt(0.9), testing::Lt(1)));
}

TEST(Steering, ABroadPatternThatSeldomFailsBlocksNothing) {
  EXPECT_LT(ShareAvoided(Of("Moves Derived"), 1), 0.01);
}

TEST(Inbox, ACostlySymptomDoesNotHoldUpAnother) {
  Inbox inbox(DefaultBreadth());
  for (const Symptom symptom : {kWrongData, kCrash}) inbox.Put({.diagnosis = {.symptom = symptom}});
  inbox.Close();
  std::vector<Symptom> order;
  for (int unfinished = 2; std::optional<Sighting> sighting = inbox.Take();) {
    order.push_back(sighting->diagnosis.symptom);
    const bool again = order.back() == kWrongData && unfinished-- > 0;
    inbox.Done(*sighting, again ? kEffortOfLaunch : 1, !again);
  }
  EXPECT_THAT(order, testing::ElementsAre(kWrongData, kCrash, kWrongData, kWrongData));
}

TEST(Inbox, AFailureThatNeedsAHistoryLetsOthersOfItsSymptomPass) {
  Inbox inbox(DefaultBreadth());
  for (const bool recalled : {true, false})
    inbox.Put({.diagnosis = {.symptom = kWrongData}, .trail = {.recalled = recalled}});
  inbox.Close();
  std::vector<bool> order;
  for (int unfinished = 1; std::optional<Sighting> sighting = inbox.Take();) {
    order.push_back(sighting->trail.recalled);
    inbox.Done(*sighting, 1, unfinished-- <= 0);
  }
  EXPECT_THAT(order, testing::ElementsAre(true, false, true));
}

TEST(Inbox, WaitingCrashesAreAvoidedByWhatTheyShareUnlessThatIsEverything) {
  Inbox inbox(DefaultBreadth());
  for (const char* traits : {"Moves Cyclic Offset Quad", "Moves Cyclic Quad Mixed", "Moves WideChar"}) {
    inbox.Put({.failure = {.fatal = true}, .diagnosis = {.symptom = kCrash, .traits = Named(traits)}});
  }
  EXPECT_THAT(inbox.Suspects(), testing::ElementsAre(Named("Moves Cyclic Quad"), Named("Moves WideChar")));
}

}  // namespace
}  // namespace mpifuzz
