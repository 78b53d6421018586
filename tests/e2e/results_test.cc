// What a run leaves for people and scripts: its output folder, and what it prints.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using Json = nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Results = EndToEnd;

Strings Fuzz(const std::string& out, const std::string& seed = "7") {
  return OnLibrary("fuzz", {"--out", out, "--seed", seed, "--cases", "300"}) +
         Only("pack,send,query,vector,indexed_block");
}

Json StatsIn(const fs::path& out) { return Json::parse(ReadFile(out / "stats.json")); }

std::map<std::string, std::string> CasesById(const fs::path& out) {
  std::map<std::string, std::string> cases;
  for (const fs::path& finding : FindingsIn(out))
    cases[finding.filename()] = ReadFile(finding / "input.case");
  return cases;
}

// What a run with one finding writes to `writer`, as read from `reader`. Closes both.
std::string OutputThrough(int reader, int writer) {
  Process run(Fuzz("out") + Strings{"--ranks", "1"} + Planting("gap_write"), {}, writer);
  close(writer);
  std::string text;
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = read(reader, chunk.data(), chunk.size())) > 0;)
    text.append(chunk.data(), size);
  close(reader);
  EXPECT_TRUE(Exits(1, run.Wait()));
  return text;
}

std::string OutsideFences(const std::string& markdown) {
  std::string outside;
  size_t fence = 0;
  for (const std::string& line : Lines(markdown)) {
    const size_t ticks = std::min(line.find_first_not_of('`'), line.size());
    if (fence > 0) {
      if (ticks >= fence && ticks == line.size()) fence = 0;
    } else if (ticks >= 3) {
      fence = ticks;
    } else {
      outside += line + "\n";
    }
  }
  EXPECT_EQ(fence, 0U) << "a fence is left open";
  return outside;
}

TEST_F(Results, RepeatWithTheSameSeedAndCases) {
  for (const char* out : {"first", "second"})
    ASSERT_TRUE(Exits(1, Execute(Fuzz(out) + Planting("gap_write,extent,abort"))));
  EXPECT_GE(CasesById("first").size(), 3U);
  EXPECT_EQ(CasesById("first"), CasesById("second"));
  EXPECT_EQ(StatsIn("first").at("calls"), StatsIn("second").at("calls"));
}

TEST_F(Results, DifferWithAnotherSeed) {
  for (const char* seed : {"1", "2"})
    ASSERT_TRUE(Exits(0, Execute(Fuzz(seed, seed) + Strings{"--ranks", "1"})));
  EXPECT_NE(StatsIn("1").at("calls"), StatsIn("2").at("calls"));
}

TEST_F(Results, IncludeStatistics) {
  ASSERT_TRUE(Exits(0, Execute(Fuzz("out"))));
  const Json stats = StatsIn("out");
  EXPECT_EQ(stats.at("cases"), 300);
  EXPECT_EQ(stats.at("restarts"), 0);
  for (const char* key : {"datatypes", "transfers", "payload_bytes", "cpu_s", "wall_s"})
    EXPECT_GT(stats.at(key).get<double>(), 0) << key;
  const Json& calls = stats.at("calls");
  for (const char* call : {"MPI_Pack", "MPI_Unpack", "MPI_Send", "MPI_Recv", "MPI_Type_vector"})
    EXPECT_GT(calls.value(call, 0), 0) << call;
  EXPECT_FALSE(calls.contains("MPI_Pack_external")) << "--only left it out";
}

TEST_F(Results, CountTheTurnsWhoseManyRanksDidNotStart) {
  const Strings fuzz = OnLibrary("fuzz", {"--seed", "1", "--cases", "6", "--payload", "8"}) +
                       Only("messages,lifecycle,contiguous") + Planting("few_ranks");
  EXPECT_TRUE(Exits(0, Execute(fuzz + Strings{"--out", "out"})));
  EXPECT_EQ(StatsIn("out").at("refused_setups"), 1);
  EXPECT_TRUE(Exits(125, Execute(fuzz + Strings{"--out", "six", "--ranks", "6"})));
}

TEST_F(Results, OfAnotherLibraryAreLeftAlone) {
  ASSERT_TRUE(Exits(1, Execute(Fuzz("out") + Strings{"--ranks", "1"} + Planting("extent"))));
  Json stats = StatsIn("out");
  stats["library"] = "Another MPI 1.0";
  WriteFile("out/stats.json", stats.dump());
  const auto before = FilesIn("out");

  const Result refused = Execute(Fuzz("out"));
  EXPECT_TRUE(Exits(2, refused));
  EXPECT_THAT(refused.err, HasSubstr("Another MPI 1.0"));
  EXPECT_EQ(FilesIn("out"), before);
}

TEST_F(Results, KeepAHostileSettingAsText) {
  const std::string hostile =
      "*/ INJECTED /* ?\?/\n#error INJECTED\n```\n# INJECTED\n````\n`touch ran` $(touch ran) '\"\\";
  ASSERT_TRUE(Exits(
      1, Execute(Fuzz("out") + Strings{"--ranks", "1", "--env", "NOTE=" + hostile} + Planting("extent"))));
  const fs::path finding = FindingsIn("out").at(0);
  const Json record = Json::parse(ReadFile(finding / "finding.json"));
  EXPECT_EQ(record.at("verdict"), "violation");
  EXPECT_EQ(record.at("env").at("NOTE"), hostile);
  EXPECT_TRUE(Exits(0, CompileStrictly(finding / "repro.c")));
  EXPECT_THAT(OutsideFences(ReadFile(finding / "report.md")), Not(HasSubstr("INJECTED")));
  EXPECT_FALSE(fs::exists("ran"));
}

TEST_F(Results, AreLiveOnATerminalAndEndInATable) {
  const int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  ASSERT_TRUE(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0) << "no pseudo-terminal";
  const int terminal = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
  ASSERT_GE(terminal, 0);
  const std::string text = OutputThrough(master, terminal);
  EXPECT_THAT(text, ContainsRegex("\r[^\r\n]*cases/s[^\r\n]*finding[^\r\n]*\r[^\n]"))
      << "drawn over in place";
  EXPECT_THAT(text, ContainsRegex("VERDICT +HITS +FINDING\r\nviolation +[0-9]+ +MPI_Pack or MPI_Unpack"));
  EXPECT_THAT(text, HasSubstr(FindingsIn("out").at(0).string()));
}

TEST_F(Results, ArePlainLinesInAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  const std::string text = OutputThrough(ends[0], ends[1]);
  EXPECT_THAT(text, Not(ContainsRegex("[^\t\n -~]")));
  EXPECT_THAT(text, ContainsRegex("\nviolation\tMPI_Pack or MPI_Unpack[^\t\n]*\t" +
                                  FindingsIn("out").at(0).string()));
}

}  // namespace
}  // namespace mpifuzz::e2e
