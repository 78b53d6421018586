// Replays each bug of corpus/findings/, and checks it against the versions that its entry lists.
#include "src/campaign/known_bugs.h"

#include <gmock/gmock.h>

#include "props/mpi_under_test.h"
#include "src/store/baseline.h"
#include "src/store/versions.h"

namespace mpifuzz {

void PrintTo(const Finding& bug, std::ostream* out) { *out << bug.id; }

namespace {

using testing::AnyOf;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class KnownBug : public testing::TestWithParam<Finding> {
 protected:
  static void TearDownTestSuite() { runner().CloseAll(); }

  static Runner& runner() {
    static Runner runner(MpiUnderTest());
    return runner;
  }
};

TEST_P(KnownBug, IsCompleteAndReplaysAsListed) {
  const Finding& bug = GetParam();
  EXPECT_THAT(bug.upstream, AnyOf("no report found", StartsWith("https://")));
  EXPECT_THAT(bug.program, testing::HasSubstr("int main(void)"));
  EXPECT_THAT(bug.patterns, Not(IsEmpty()));
  EXPECT_THAT(LibrariesWith(Result::kFails, bug.libraries), Not(IsEmpty()));

  static Transports transports(MpiUnderTest());
  const std::string library = MpiUnderTest().name();
  const auto listed = bug.libraries.find(library);
  const bool should_fail =
      listed != bug.libraries.end() && listed->second == Result::kFails && !bug.MayPass();
  const bool should_pass = ExpectedToFail(bug.libraries, library) == false;
  const Case c = ParseCase(bug.case_text, bug.id);
  const auto surprises = [&](Result result) {
    return (should_fail && result == Result::kPasses) || (should_pass && result == Result::kFails);
  };
  Result result = Replay(c, transports, runner(), kMinimizeHangLimit).result;
  // It may have been only slow, and what a bug does to memory can vary.
  for (int tries = 0; tries < 5 && surprises(result); ++tries) {
    runner().StopAll();
    result = Replay(c, transports, runner()).result;
  }
  EXPECT_FALSE(surprises(result)) << bug.title << ": it now " << NameOf(result) << " on " << library
                                  << "; see \"The shipped bugs\" in docs/baselines.md";
}

INSTANTIATE_TEST_SUITE_P(Corpus, KnownBug, testing::ValuesIn(ReadBaseline("corpus/findings")),
                         [](const auto& info) {
                           std::string name = info.param.id;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace mpifuzz
