// Whole programs, as a user writes, replays and searches them.
#include <nlohmann/json.hpp>

#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

using Programs = EndToEnd;

// The working folder is the test's own by the time that it runs.
const fs::path kScenarios = fs::absolute("corpus/scenarios");

void WriteCase(const std::string& body) { WriteFile("a.case", "mpifuzz-case 1\n" + body + "end\n"); }

// request-pool needs 128 ranks, which is too slow here on a library that does not share cores.
TEST_F(Programs, TheSmallerScenariosPass) {
  for (const std::string name : {"master-workers", "size-sweep", "collective-storm", "address-map"}) {
    const Result run = Execute(OnLibrary("replay", {kScenarios / (name + ".case")}));
    EXPECT_TRUE(Exits(0, run));
    EXPECT_THAT(run.out, testing::StartsWith("pass "));
  }
}

TEST_F(Programs, EveryScenarioPrintsAsShortStrictC) {
  for (const auto& scenario : fs::directory_iterator(kScenarios)) {
    const Result emitted = Execute(Mpifuzz({"emit-c", scenario.path()}));
    ASSERT_TRUE(Exits(0, emitted));
    // Long tables of checksums aside.
    EXPECT_LE(Lines(emitted.out.substr(emitted.out.find("int main"))).size(), 300U) << scenario;
    WriteFile("scenario.c", emitted.out);
    EXPECT_TRUE(Exits(0, CompileStrictly("scenario.c"))) << scenario;
  }
}

TEST_F(Programs, ABroadcastMayChangeThePaddingAtItsRootButNoValue) {
  WriteCase("bcast from=2*MPI_LONG_DOUBLE\n");
  EXPECT_TRUE(Exits(0, Execute(OnLibrary("replay", {"a.case"}) + Planting("root_padding"))));
  EXPECT_TRUE(Exits(1, Execute(OnLibrary("replay", {"a.case"}) + Planting("root_value"))));
}

TEST_F(Programs, ARequestLeftPendingIsNamedWithItsLine) {
  WriteCase("ranks 2\nmessages from=MPI_INT receive=nonblocking pending=yes\nbarrier\n");
  const Result run = Execute(OnLibrary("replay", {"a.case"}));
  EXPECT_TRUE(Exits(2, run));
  EXPECT_THAT(run.err, AllOf(HasSubstr("a.case:3:"), HasSubstr("left pending"), HasSubstr("11.2.2")));
}

TEST_F(Programs, ABusyBufferIsNamedWithItsLine) {
  WriteCase(
      "ranks 2\nmessages from=MPI_INT send=nonblocking from_buffer=1 pending=yes\nbcast from=MPI_INT "
      "into_buffer=1\ncomplete\n");
  const Result run = Execute(OnLibrary("replay", {"a.case"}));
  EXPECT_TRUE(Exits(2, run));
  EXPECT_THAT(run.err, AllOf(HasSubstr("a.case:4:"), HasSubstr("still busy"), HasSubstr("3.7.2")));
}

TEST_F(Programs, AHangShowsEachRanksCallAndStack) {
  WriteCase("ranks 4\nthree = comm_create omit=1\nbarrier\nalltoall from=MPI_INT comm=three\n");
  const Result run = Execute(OnLibrary("replay", {"a.case"}) + Planting("alltoall_hang"));
  EXPECT_TRUE(Exits(1, run));
  EXPECT_THAT(run.out, ContainsRegex("rank 1: in MPI_Alltoall of step 2\n  MPI_Alltoall \\(faulty_layer.so"));
  EXPECT_THAT(run.out, ContainsRegex("rank[s 0-9,]* 2: in MPI_Alltoall of step 2\n  "));
  EXPECT_THAT(run.out, HasSubstr("rank 3: done with all steps"));
}

TEST_F(Programs, FilesGoInAFolderOfTheirOwnThatIsRemoved) {
  WriteCase("ranks 2\nwrite from=4*MPI_INT into=MPI_INT etype=MPI_INT pointer=shared all=yes\n");
  // The test's own folder has too long a path.
  std::string site = "/tmp/io-dir.XXXXXX";
  ASSERT_NE(mkdtemp(site.data()), nullptr);
  fs::create_directory_symlink(site, "site");
  WriteFile("site/mine", "kept");
  const auto changed = fs::last_write_time("site");
  EXPECT_TRUE(Exits(0, Execute(OnLibrary("replay", {"a.case", "--io-dir", "site"}))));
  EXPECT_NE(fs::last_write_time("site"), changed);
  EXPECT_EQ(std::distance(fs::directory_iterator("site"), {}), 1);
  EXPECT_EQ(ReadFile("site/mine"), "kept");
  const Result refused = Execute(OnLibrary("replay", {"a.case", "--io-dir", "site/mine"}));
  EXPECT_TRUE(Exits(2, refused));
  EXPECT_THAT(refused.err, HasSubstr("--io-dir site/mine"));
  fs::remove_all(site);
}

TEST_F(Programs, ThemesThatNeedMoreMemoryAreRefused) {
  const Result run = Execute(OnLibrary("fuzz", {"--only", "giant", "--memory", "1G", "--cases", "1"}));
  EXPECT_TRUE(Exits(2, run));
  EXPECT_THAT(run.err, HasSubstr("--memory"));
}

TEST_F(Programs, ASearchMakesEveryKindOfCall) {
  const std::string features =
      "messages,collective,neighbor,reduction,persistent,buffered,sendrecv,wildcard,probe,cancel,pending,"
      "comm,"
      "contiguous";
  const Result run = Execute(OnLibrary("fuzz", {"--out", "out", "--seed", "1", "--ranks", "1", "--cases",
                                                "320", "--payload", "40"}) +
                             Only(features));
  ASSERT_LE(run.status, 1) << run.err;
  const nlohmann::json calls = nlohmann::json::parse(ReadFile("out/stats.json")).at("calls");
  for (const std::string name :
       {"Rsend_init", "Ibsend", "Sendrecv_replace", "Startall", "Improbe", "Imrecv", "Cancel", "Testsome",
        "Request_get_status", "Comm_split_type", "Cart_sub", "Dist_graph_create", "Ialltoallw", "Iexscan",
        "Neighbor_allgatherv", "Op_create"}) {
    EXPECT_TRUE(calls.contains("MPI_" + name)) << name;
  }
}

}  // namespace
}  // namespace mpifuzz::e2e
