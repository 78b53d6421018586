// Properties of the MPI library: every case that avoids its known bugs must pass.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "props/cases.h"
#include "props/expected_failures.h"
#include "props/mpi_under_test.h"
#include "src/campaign/describe.h"
#include "src/campaign/investigate.h"
#include "src/campaign/known_bugs.h"
#include "src/steer/step_traits.h"
#include "src/store/versions.h"

namespace mpifuzz {
namespace {

// In a form that its patterns do not cover.
bool IsKnownBug(const FailedCase& failed, Runner& runner) {
  static Transports transports(MpiUnderTest());
  static KnownBugs known_bugs(MpiUnderTest(), transports);
  Investigator investigator(runner, {}, Deadline::Never());
  Trail trail{.cases = {failed}};
  investigator.Shrink(trail, EffortOf(std::chrono::seconds(20)));
  const Investigation found = investigator.Conclude(std::move(trail));
  const KnownBugs::Bug* const bug =
      known_bugs.Matching(found.pattern, found.Minimal().diagnosis.traits, runner);
  runner.StopAll();
  return bug != nullptr && MayAffect(bug->record, MpiUnderTest().name());
}

void CheckLibrary(int cases, int ranks, const std::vector<std::string>& only, int64_t payload_bytes = 0,
                  Theme theme = {}) {
  Runner runner(MpiUnderTest());
  const LibraryFacts facts = runner.World(ranks).Facts();
  const std::vector<Traits> expected_failures = ExpectedFailures(ShippedBugsFolder(), facts.name);
  const GeneratorOptions options{
      .features =
          SelectFeatures(only, theme == Theme::kPrograms ? kRiskyInPrograms : std::vector<std::string>()),
      .capabilities = facts.capabilities,
      .mean_payload_bytes = payload_bytes,
      .theme = theme};
  int64_t steps_run = 0;
  CheckProperty(cases, Cases(options, ranks), [&](Case c) {
    TraitFinder().Steer(c, expected_failures);
    if (!FirstMissing(c, facts.capabilities).empty()) return;
    steps_run += std::ssize(c.steps);
    if (!runner.Run(c, kConfirmHangLimit)) return;
    // An earlier case may have damaged the ranks through a known bug.
    runner.StopAll();
    const std::optional<FailedCase> failed = runner.RunIsolated(c);
    if (!failed || failed->diagnosis.symptom.area == Area::kDisputedBounds) return;
    if (IsKnownBug(*failed, runner)) return;
    const Description description = Describe(*failed, failed->diagnosis.traits);
    RC_FAIL(fmt::format("{}: {}. {}\nIf this bug is known, see \"Known bugs\" in docs/testing.md.",
                        facts.name, description.title, description.observed));
  });
  EXPECT_GT(steps_run, 0) << "the expected failures leave nothing to test";
}

TEST(Library, PackAndUnpackRoundTrip) { CheckLibrary(1500, 1, {"pack"}); }
TEST(Library, External32HasTheStandardBytes) { CheckLibrary(1000, 1, {"external32"}, 64); }
TEST(Library, MessagesToSelfArrive) { CheckLibrary(1500, 1, {"send", "pack"}); }
TEST(Library, MessagesBetweenRanksArrive) { CheckLibrary(400, 2, {"send", "pack"}); }
TEST(Library, StatusesCountWhatArrived) { CheckLibrary(1000, 1, {"send", "status"}, 64); }
TEST(Library, SizesAndBoundsAreRight) { CheckLibrary(2000, 1, {"query", "huge"}); }
TEST(Library, TypesDecodeToTheirArguments) { CheckLibrary(1000, 1, {"decode", "pack"}, 64); }

TEST(Library, RequestsToSelfComplete) { CheckLibrary(200, 1, {"messages"}, 64, Theme::kPrograms); }
TEST(Library, RequestsBetweenRanksComplete) { CheckLibrary(150, 3, {"messages"}, 64, Theme::kPrograms); }
TEST(Library, CollectivesPlaceEveryBlock) {
  CheckLibrary(150, 3, {"collective", "neighbor"}, 64, Theme::kPrograms);
}
TEST(Library, ReductionsAreExact) { CheckLibrary(150, 3, {"reduction"}, 64, Theme::kPrograms); }

}  // namespace
}  // namespace mpifuzz
