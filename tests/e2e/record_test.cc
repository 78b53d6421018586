// Recording a program, and replaying what it did.
#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Record : public EndToEnd {
 protected:
  void SetUp() override {
    EndToEnd::SetUp();
    ASSERT_TRUE(Exits(0, Compile({"-g", "-pthread", DataFile("RECORDED_PROGRAM"), "-o", "app"})));
  }

  // By the launcher that mpifuzz finds for the library, and with no port but on loopback.
  static Result Run(int ranks, const Strings& program, const Strings& env = {}) {
    static const std::string kDoctor = Execute(OnLibrary("doctor", {"--transport", "self"})).out;
    const size_t start = kDoctor.find('/', kDoctor.find("launcher:"));
    const Strings options = kDoctor.contains("HYDRA")
                                ? Strings{"-launcher", "fork", "-hosts", "127.0.0.1", "-iface", "lo"}
                                : Strings{"--allow-run-as-root", "--oversubscribe"};
    return Execute(OnLibrary("record", {"--out", "out", "--",
                                        kDoctor.substr(start, kDoctor.find(" (", start) - start)}) +
                       options + Strings{"-n", std::to_string(ranks)} + program,
                   env);
  }

  static std::string TypeCases() {
    std::string all;
    for (const auto& [name, text] : FilesIn("out/types")) all += text;
    return all;
  }
};

TEST_F(Record, KeepsShapesAndPassesOutputAndStatusThrough) {
  const Result result = Run(2, {"./app", "shapes"});
  EXPECT_TRUE(Exits(7, result));
  EXPECT_THAT(result.out, testing::StartsWith("the program's own words\n"));
  EXPECT_THAT(result.err, Not(HasSubstr("breaks")));
  EXPECT_THAT(TypeCases(), HasSubstr("vector count=4 blocklength=1 stride=8 type=MPI_DOUBLE"));
  EXPECT_THAT(
      TypeCases(),
      ContainsRegex("struct blocklengths=\\[3,5,2\\] displacements=\\[[0-9]{1,5},[0-9]{1,5},[0-9]{1,5}\\]"));
  EXPECT_THAT(TypeCases(), ContainsRegex("bcast [^\n]*into_bottom=yes"));
  EXPECT_THAT(TypeCases(),
              ContainsRegex("write [^\n]*etype=MPI_DOUBLE displacements=.96,96. [^\n]*overlay=yes all=yes"));
  const Result replayed = Execute(OnLibrary("replay", {"out"}));
  EXPECT_TRUE(Exits(0, replayed));
  EXPECT_THAT(replayed.out, ContainsRegex("pass out/last-calls.case.*It does not check:"));
  EXPECT_TRUE(Exits(2, Run(1, {"./app"})));
  EXPECT_TRUE(Exits(1, Execute(OnLibrary("replay", {"out"}) + Planting("gap_write"))));
  EXPECT_TRUE(Exits(1, Execute(OnLibrary("replay", {"out"}) + Planting("write_all_hole"))));
}

TEST_F(Record, SurvivesAKill) {
  EXPECT_THAT(Run(1, {"./app", "killed"}).status, testing::AnyOf(9, 137));
  EXPECT_THAT(TypeCases(), HasSubstr("stride=8"));
}

TEST_F(Record, TakesThreads) {
  EXPECT_TRUE(Exits(0, Run(1, {"./app", "threads"})));
  for (const char* stride : {"stride=2", "stride=3", "stride=4"}) EXPECT_THAT(TypeCases(), HasSubstr(stride));
  EXPECT_THAT(ReadFile("out/recording.txt"), Not(HasSubstr("breaks")));
}

TEST_F(Record, NamesTheProgramsOwnMistakesAndSparesTheLibrary) {
  const std::string notes = Run(1, {"./app", "mistakes"}).err;
  for (const char* line :
       {"MPI_Send at recorded_program.c:[0-9]+ in Mistakes: a type must be committed",
        "MPI_Sendrecv at recorded_program.c:[0-9]+ in Exchange: the entries [^\n]* overlap",
        "MPI_Irecv at recorded_program.c:[0-9]+ in Mistakes: this receive was still pending"})
    EXPECT_THAT(notes, ContainsRegex(line));
  EXPECT_TRUE(Exits(0, Execute(OnLibrary("replay", {"out"}))));
}

TEST_F(Record, ReproducesACrashOfRequests) {
  const Strings planting = Planting("waitany_crash");
  const Result crashed = Run(3, {"./app", "gather"}, {planting[1], planting[3]});
  EXPECT_NE(crashed.status, 0);
  EXPECT_THAT(crashed.err, ContainsRegex("rank 0: MPI_Waitany at recorded_program.c:[0-9]+ in Gather"));
  EXPECT_TRUE(Exits(0, Execute(OnLibrary("replay", {"out"}))));
  const Result minimized = Execute(OnLibrary("minimize", {"out/last-calls.case"}) + planting);
  EXPECT_TRUE(Exits(1, minimized));
  EXPECT_THAT(minimized.err, HasSubstr("violation: MPI_Waitany crashes"));
}

TEST_F(Record, SaysWhyThereIsNothing) {
  const Result result = Execute(OnLibrary("record", {"--out", "out", "--", "true"}));
  EXPECT_TRUE(Exits(125, result));
  EXPECT_THAT(result.err, HasSubstr("No process returned from MPI_Init"));
  EXPECT_TRUE(Exits(2, Execute(OnLibrary("record", {"--out", "out", "--", "no-such-program"}))));
}

}  // namespace
}  // namespace mpifuzz::e2e
