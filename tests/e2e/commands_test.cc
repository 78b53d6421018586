// replay, minimize and doctor on a real library, and the places that mpifuzz may be run from.
#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class Commands : public EndToEnd {
 protected:
  // The fault gap_write breaks the second case only.
  void SetUp() override {
    EndToEnd::SetUp();
    WriteFile("cases/dense.case", "mpifuzz-case 1\npack from=4*MPI_INT into=4*MPI_INT\nend\n");
    WriteFile("cases/more/gaps.case",
              "mpifuzz-case 1\n"
              "column = vector count=8 blocklength=2 stride=8 type=MPI_DOUBLE\n"
              "parts = indexed blocklengths=[10,6] displacements=[20,0] type=MPI_DOUBLE\n"
              "extent type=parts\n"
              "pack from=3*parts into=3*column\n"
              "size type=column\n"
              "end\n");
  }
};

// An install prefix whose wrapper is that of the library under test, beside another launcher.
void MakePrefix(const fs::path& prefix, const std::string& launcher) {
  WriteScript(prefix / "bin/mpicc", "exec '" + Wrapper().string() + "' \"$@\"\n");
  WriteScript(prefix / "bin/mpiexec", launcher);
}

TEST_F(Commands, ReplayGivesALineForEachCaseBelowAFolder) {
  EXPECT_TRUE(Exits(0, Execute(OnLibrary("replay", {"cases"}))));
  const Result planted = Execute(OnLibrary("replay", {"cases"}) + Planting("gap_write"));
  EXPECT_TRUE(Exits(1, planted));
  EXPECT_THAT(
      Lines(planted.out),
      ElementsAre("pass cases/dense.case", StartsWith("FAIL cases/more/gaps.case: MPI_Pack or MPI_Unpack")));
}

TEST_F(Commands, ReplayGivesAColumnForEachLibrary) {
  const Result result =
      Execute(Mpifuzz({"replay", "cases", "--mpi", Wrapper(), "--mpi", Wrapper()}) + Planting("gap_write"));
  EXPECT_TRUE(Exits(1, result));
  EXPECT_THAT(Lines(result.out), ElementsAre(HasSubstr("CASE"), ContainsRegex("^pass +pass +cases/dense"),
                                             ContainsRegex("^FAIL +FAIL +cases/more/gaps")));
}

TEST_F(Commands, MinimizePrintsASmallerCaseThatStillFails) {
  const Result result =
      Execute(OnLibrary("minimize", {"cases/more/gaps.case", "--out", "out"}) + Planting("gap_write"));
  ASSERT_TRUE(Exits(1, result));
  EXPECT_THAT(Lines(result.out), ElementsAre("mpifuzz-case 1", HasSubstr("vector count=2 blocklength=1 "),
                                             StartsWith("pack "), "end"));
  EXPECT_THAT(result.err, StartsWith("violation"));
  EXPECT_EQ(ReadFile(FindingsIn("out").at(0) / "input.case"), result.out);
  EXPECT_TRUE(Exits(1, Execute(OnLibrary("replay", {"out"}) + Planting("gap_write"))));
}

// The fault segfault needs only the duplicate of an indexed type.
void WriteCrashingCase() {
  WriteFile("crash.case",
            "mpifuzz-case 1\nranks 2\n"
            "column = vector count=80 blocklength=20 stride=30 type=MPI_DOUBLE\n"
            "parts = indexed blocklengths=[10,6,3] displacements=[20,0,40] type=column\n"
            "copy = dup type=parts\n"
            "send from=19*column into=30400*MPI_DOUBLE receiver=1\n"
            "send from=3*copy into=57*column receiver=1\n"
            "end\n");
}

const auto kIsMinimalCrash =
    AllOf(ContainsRegex("t0 = indexed blocklengths=.[01]?. .*MPI_CHAR\nt1 = dup type=t0\n"),
          Not(HasSubstr("ranks")));

TEST_F(Commands, MinimizingACrashTakesFewLaunches) {
  WriteCrashingCase();
  const Result result = Execute(OnLibrary("minimize", {"crash.case"}) + Planting("segfault") +
                                Strings{"--env", "STARTS=" + fs::absolute("starts").string()});
  ASSERT_TRUE(Exits(1, result));
  EXPECT_THAT(result.out, kIsMinimalCrash);
  // Two ranks and one, launched and forked, and the reproducer.
  EXPECT_THAT(Lines(ReadFile("starts")).size(), AllOf(testing::Ge(4U), testing::Le(12U)));
}

TEST_F(Commands, AFaultOfForkedRanksAloneDoesNotMisleadMinimizing) {
  WriteCrashingCase();
  const Result result = Execute(OnLibrary("minimize", {"crash.case"}) + Planting("segfault,dislikes_forks"));
  ASSERT_TRUE(Exits(1, result));
  EXPECT_THAT(result.out, kIsMinimalCrash);
  EXPECT_THAT(result.err, StartsWith("violation"));
}

TEST_F(Commands, ReplayDoesNotBlameABuildWithoutCxx) {
  WriteFile("bool.case", "mpifuzz-case 1\nsize type=MPI_CXX_BOOL\nend\n");
  const Result result = Execute(OnLibrary("replay", {"bool.case"}) + Planting("no_cxx"));
  EXPECT_TRUE(Exits(125, result));
  EXPECT_THAT(result.out, StartsWith("skipped"));
}

TEST_F(Commands, MinimizePrintsNothingForACaseThatPasses) {
  const Result result = Execute(OnLibrary("minimize", {"cases/dense.case"}));
  EXPECT_TRUE(Exits(0, result));
  EXPECT_THAT(result.out, IsEmpty());
  EXPECT_THAT(result.err, HasSubstr("nothing to minimize"));
}

TEST_F(Commands, DoctorWorksAsALoneCopyWithAnEmptyCache) {
  Strings doctor = OnLibrary("doctor");
  fs::copy_file(doctor[0], "copy");
  doctor[0] = "./copy";
  const Result result = Execute(doctor, {"XDG_CACHE_HOME=" + fs::absolute("cache").string()});
  EXPECT_TRUE(Exits(0, result));
  for (const char* line : {"launcher: +/", "library: +[A-Z]", "transports: +[a-z]", "self: +ok", "shm: +ok"})
    EXPECT_THAT(result.out, ContainsRegex(line));
  EXPECT_THAT(FilesIn("cache/mpifuzz"), Not(IsEmpty()));
}

// Under the launcher of another MPI, each process finds no peers and becomes a world of its own.
TEST_F(Commands, DoctorExplainsALauncherOfAnotherMpi) {
  MakePrefix("mixed", R"([ "$1" = -n ] || exit 0
export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_plm_rsh_agent=false
copies=$2
shift 2
for _ in $(seq "$copies"); do "$@" & done
wait
)");
  const Result result = Execute(Mpifuzz({"doctor", "--mpi", "mixed"}));
  EXPECT_TRUE(Exits(125, result));
  EXPECT_THAT(result.err, AllOf(HasSubstr("mixed/bin/mpiexec"), HasSubstr("another MPI")));
}

TEST_F(Commands, DoctorQuotesALauncherThatFails) {
  MakePrefix("broken", "echo 'no allocation' >&2\nexit 1\n");
  const Result result = Execute(Mpifuzz({"doctor", "--mpi", "broken"}));
  EXPECT_TRUE(Exits(125, result));
  EXPECT_THAT(result.err, HasSubstr("no allocation"));
}

TEST_F(Commands, PathsAreRelativeToWhereTheUserOfBazelRunStands) {
  const fs::path home = fs::current_path();
  fs::create_directory("runfiles");
  fs::current_path("runfiles");
  const Strings fuzz =
      OnLibrary("fuzz", {"--corpus", "cases", "--out", "out", "--cases", "1", "--seed", "1"});
  // Only a case of the corpus can meet the fault.
  EXPECT_TRUE(Exits(1, Execute(fuzz + Only("query,vector") + Planting("gap_write"),
                               {"BUILD_WORKING_DIRECTORY=" + home.string()})));
  EXPECT_THAT(FindingsIn(home / "out"), Not(IsEmpty()));
  EXPECT_THAT(FilesIn("."), IsEmpty());
}

}  // namespace
}  // namespace mpifuzz::e2e
