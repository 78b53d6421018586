// Folders that several runs write to, one after the other or at once.
#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using Json = nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using Campaigns = EndToEnd;

Strings Fuzz(const std::string& out, const Strings& more) {
  fs::create_directory("empty");
  return OnLibrary("fuzz",
                   {"--out", out, "--seed", "1", "--ranks", "1", "--jobs", "1", "--corpus", "empty"}) +
         Only("pack,query,vector,indexed,indexed_block,dup") + more;
}

Json StatusOf(const std::string& out) {
  const Result result = Execute(Mpifuzz({"status", "--json", out}));
  return result.status == 0 ? Json::parse(result.out) : Json{{"findings", Json::array()}, {"cases", 0}};
}

Json ParsedFile(const fs::path& file) { return Json::parse(ReadFile(file)); }

// Stops the run once the folder's status is as wanted.
Result RunUntil(const Strings& command, const std::function<bool(const Json&)>& wanted,
                int signal = SIGTERM) {
  Process run(command + Strings{"--time", "1h"});
  EXPECT_TRUE(Eventually([&] { return !run.Running() || wanted(StatusOf("out")); }));
  run.Signal(signal);
  return run.Wait();
}

TEST_F(Campaigns, ResumeAfterAKillAndNoticeAFix) {
  const auto has_both = [](const Json& status) {
    return status["findings"].size() == 2 && status["cases"] > 0;
  };
  ASSERT_TRUE(Exits(128 + SIGKILL, RunUntil(Fuzz("out", Planting("gap_write,segfault")), has_both, SIGKILL)));
  const Json killed = StatusOf("out");
  EXPECT_EQ(killed["workers_lost"], 1);

  const auto goes_on = [&](const Json& status) { return status["cases"] > killed["cases"]; };
  const Result resumed = RunUntil(Fuzz("out", Planting("gap_write")), goes_on);
  EXPECT_TRUE(Exits(1, resumed));
  EXPECT_THAT(resumed.out, HasSubstr("Resuming after 1 run, with 2 findings"));
  EXPECT_THAT(resumed.out, Not(HasSubstr("\nfound ")));
  EXPECT_THAT(resumed.out, ContainsRegex("\nfixed\tMPI_Type_dup crashes"));
  EXPECT_THAT(resumed.out, ContainsRegex("\nviolation\tMPI_Pack or MPI_Unpack"));
  EXPECT_THAT(FindingsIn("out"), SizeIs(2));
  EXPECT_EQ(ParsedFile("out/stats.json")["cases"], StatusOf("out")["cases"]);
}

TEST_F(Campaigns, WorkersMinimizeEachFindingOnceAndShareTheirTime) {
  const Strings fuzz = Fuzz("out", Planting("gap_write,extent,segfault"));
  Process first(fuzz + Strings{"--time", "1h", "--worker", "a"}),
      second(fuzz + Strings{"--time", "1h", "--worker", "b"});
  ASSERT_TRUE(Eventually([] {
    const Json status = StatusOf("out");
    return status["findings"].size() >= 3 && status["workers_alive"] == 2 &&
           std::ranges::all_of(status["workers"], [](const Json& one) { return one["cases_per_s"] > 0; });
  }));
  Strings found;
  for (Process* worker : {&first, &second}) {
    worker->Signal(SIGTERM);
    const Result result = worker->Wait();
    EXPECT_TRUE(Exits(1, result));
    EXPECT_THAT(result.out, HasSubstr("3 findings (3 confirmed)"));
    std::ranges::copy_if(Lines(result.out), std::back_inserter(found),
                         [](const std::string& line) { return line.starts_with("found "); });
  }
  EXPECT_THAT(found, SizeIs(3));
  EXPECT_THAT(FilesIn("out/corpus"), Not(IsEmpty()));
  EXPECT_THAT(Execute(Mpifuzz({"status", "out"})).out, HasSubstr("0 alive, 2 ended, 0 lost"));
  const Result spent = Execute(fuzz + Strings{"--time", "2s", "--worker", "a"});
  EXPECT_TRUE(Exits(1, spent));
  EXPECT_THAT(spent.out, HasSubstr("and 0:00 left"));
}

TEST_F(Campaigns, MergeJoinsFindingsAndCountsOnce) {
  ASSERT_TRUE(Exits(1, Execute(Fuzz("a", Planting("gap_write,extent") + Strings{"--cases", "300"}))));
  ASSERT_TRUE(Exits(1, Execute(Fuzz("b", Planting("gap_write,segfault") + Strings{"--cases", "400"}))));
  // As a folder was before runs had records.
  fs::remove_all("b/workers");
  fs::remove_all("b/.shared");
  const auto before = FilesIn("b");
  for (int times = 0; times < 2; ++times) {
    EXPECT_TRUE(Exits(0, Execute(OnLibrary("merge", {"a", "b", "--out", "both"}))));
    EXPECT_THAT(FindingsIn("both"), SizeIs(3));
    EXPECT_EQ(ParsedFile("both/stats.json")["cases"], 700);
  }
  EXPECT_EQ(FilesIn("b"), before);
  EXPECT_THAT(ReadFile("both/report.html"), HasSubstr("3 findings"));
  EXPECT_TRUE(Exits(0, Execute(Fuzz("b", {"--cases", "50"}))));
  EXPECT_EQ(ParsedFile("b/stats.json")["cases"], 50);
  EXPECT_EQ(StatusOf("b")["cases"], 450);
}

TEST_F(Campaigns, StopWhenTheFolderCannotBeWritten) {
  Process run(Fuzz("out", Planting("gap_write") + Strings{"--time", "1h"}));
  ASSERT_TRUE(Eventually([&] { return !FindingsIn("out").empty() || !run.Running(); }));
  fs::rename("out/workers", "out/elsewhere");
  WriteFile("out/workers", "");
  const Result result = run.Wait();
  EXPECT_TRUE(Exits(125, result));
  EXPECT_THAT(result.err, ContainsRegex("cannot write out/workers.*All findings are saved"));
}

TEST_F(Campaigns, AKillOfARankIsNoFinding) {
  const Result result = Execute(Fuzz("out", Planting("killed") + Strings{"--cases", "3000"}));
  EXPECT_TRUE(Exits(0, result));
  EXPECT_GT(ParsedFile("out/stats.json")["killed"], 0);
}

TEST_F(Campaigns, ExhaustedMemoryIsBlamedOnlyForASmallCase) {
  const auto with_blocks = [](const std::string& count) {
    return "mpifuzz-case 1\nt = hvector count=" + count +
           " blocklength=1 stride=8 type=MPI_INT\nsize type=t\nend\n";
  };
  WriteFile("large.case", with_blocks("100000000"));
  const Result large = Execute(OnLibrary("replay", {"large.case"}) + Planting("glutton"));
  EXPECT_TRUE(Exits(125, large));
  EXPECT_THAT(large.out, HasSubstr("skipped large.case: it needs more memory"));
  WriteFile("small.case", with_blocks("2"));
  const Result small = Execute(OnLibrary("replay", {"small.case"}) + Planting("glutton"));
  EXPECT_TRUE(Exits(1, small));
  EXPECT_THAT(small.out, HasSubstr("MPI_Type_create_hvector exhausts memory"));
}

TEST_F(Campaigns, TheBatchScriptKeepsOptionsAsText) {
  const std::string hostile = "NOTE=$(touch ran) `touch ran` ' \" \\\n#SBATCH --nodes=9";
  const Strings submit = OnLibrary("submit", {"--dry-run", "--workers", "4", "--time", "90m"});
  const Result script =
      Execute(submit + Strings{"--out", "my 100%", "--nodes", "2", "--env", hostile, "--", "-p", "a b"});
  ASSERT_TRUE(Exits(0, script));
  for (const char* line :
       {"--array=1-4\n", "--nodes=2\n", "--time=1:33:00\n", "--output=\"[^\n]*/my 100%%/logs/"})
    EXPECT_THAT(script.out, ContainsRegex(std::string("\n#SBATCH ") + line));
  EXPECT_THAT(script.err, HasSubstr("sbatch -p 'a b'"));
  EXPECT_FALSE(fs::exists("my 100%"));
  WriteFile("job", script.out);
  const Result outside = Execute({"bash", "job"}, {"SLURM_ARRAY_JOB_ID=7", "SLURM_ARRAY_TASK_ID=1"});
  EXPECT_TRUE(Exits(2, outside));
  EXPECT_THAT(outside.err, HasSubstr("--nodes needs a Slurm allocation"));
  EXPECT_FALSE(fs::exists("ran"));
  for (const Strings& bad : {Strings{"--out", "a\"b"}, {"--only", "nonsense"}, {"--baseline", "missing"}})
    EXPECT_TRUE(Exits(2, Execute(submit + bad))) << bad[0];
}

TEST_F(Campaigns, BashCompletesCommandsOptionsAndLists) {
  WriteFile("completion", Execute(Mpifuzz({"completion", "bash"})).out);
  const auto completed = [](const Strings& words) {
    const char* const script =
        R"(. ./completion; COMP_WORDS=("$0" "$@") COMP_CWORD=$#; _mpifuzz; echo "${COMPREPLY[*]}")";
    return Execute(Strings{"bash", "-c", script, "mpifuzz"} + words).out;
  };
  EXPECT_EQ(completed({"s"}), "submit status\n");
  EXPECT_EQ(completed({"submit", "--wo"}), "--workers\n");
  EXPECT_EQ(completed({"fuzz", "--engine", "l"}), "libfuzzer\n");
  EXPECT_EQ(completed({"fuzz", "--only", "pack,rm"}), "pack,rma\n");
}

}  // namespace
}  // namespace mpifuzz::e2e
