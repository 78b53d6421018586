// Findings on their way upstream: report.md, report.html, baselines, tables of libraries and JUnit.
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Reports = EndToEnd;
using Browser = EndToEnd;

Strings Search(const std::string& out, const std::string& seed, const std::string& faults) {
  return OnLibrary("fuzz", {"--out", out, "--seed", seed, "--cases", "300", "--ranks", "1"}) +
         Only("pack,query,vector,indexed,indexed_block,hindexed_block,subarray,dup") + Planting(faults);
}

// The library under test, but calling itself `name`, and with `faults` built in.
std::string Release(const std::string& name, const std::string& faults) {
  const fs::path prefix = fs::absolute(name), source = prefix / "release.c";
  WriteFile(source, "#include <stdlib.h>\n#include <string.h>\n#define getenv(name) \"" + faults +
                        "\"\n#include \"" + DataFile("FAULTY_LAYER").string() +
                        "\"\nint PMPI_Get_library_version(char* text, int* length) {\n" +
                        "  *length = strlen(strcpy(text, \"" + name + "\"));\n  return 0;\n}\n");
  WriteScript(prefix / "bin/mpicc", R"([ "$1" = -show ] || set -- ")" + source.string() +
                                        "\" \"$@\"\nexec '" + Wrapper().string() + "' \"$@\"\n");
  static const std::string kDoctor = Execute(OnLibrary("doctor")).out;
  const size_t launcher = kDoctor.find('/', kDoctor.find("launcher:"));
  WriteScript(
      prefix / "bin/mpiexec",
      "exec " + kDoctor.substr(launcher, kDoctor.find_first_of(" \n", launcher) - launcher) + " \"$@\"\n");
  return prefix;
}

std::string InBrowser(const std::string& script) {
  WriteFile("page.html", ReadFile("out/report.html") + "<script>" + script + "</script>");
  const Result result = Execute(
      {"/usr/bin/chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
       "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + fs::absolute("profile").string(),
       "--dump-dom", "file://" + fs::absolute("page.html").string()},
      {"HOME=" + fs::current_path().string(), "TMPDIR=/tmp"});
  EXPECT_TRUE(Exits(0, result));
  const size_t start = result.out.find("<title>") + 7;
  return result.out.substr(start, result.out.find("</title>") - start);
}

TEST_F(Reports, AnswerAnIssueTemplateAndNameNobody) {
  const std::string home = fs::absolute("private").string();
  ASSERT_TRUE(
      Exits(1, Execute(Search("out", "1", "gap_write,segfault") + Strings{"--env", "PLACE=" + home + "/x"},
                       {"HOME=" + home, "USER=someone", "TOKEN=unrelated", "MV2_NOTE=/data/someone/log",
                        "XDG_CACHE_HOME=" + fs::absolute("cache").string()})));
  std::string reports;
  for (const fs::path& finding : FindingsIn("out")) reports += ReadFile(finding / "report.md");
  for (const char* part : {"byte [0-9]+ is 0x.., expected 0xfe.*lies after element 0 \\(MPI_CHAR\\)",
                           "Rule: .*MPI 4.1, 5", "failed in 2 of 2 fresh runs", "Operating system: .*Linux",
                           "Processor: .", "Network: .", "Newest release: .", "Installed as: .",
                           "## Stack\n\n```\n[^`]*MPI_Type_dup", "MV2_NOTE=/data/USER/log"})
    EXPECT_THAT(reports, ContainsRegex(part));
  std::array<char, 256> host{};
  gethostname(host.data(), host.size());
  for (const std::string& secret : Strings{home, "someone", "unrelated", "[" + std::string(host.data())})
    EXPECT_THAT(reports + ReadFile("out/report.html"), Not(HasSubstr(secret)));
}

TEST_F(Browser, SortsFiltersAndKeepsTextAsText) {
  const Result run = Execute(Search("out", "1", "extent,segfault,gap_write"));
  EXPECT_THAT(run.out,
              ContainsRegex("violation\t[^\n]*wrong "
                            "data[^\n]*\nviolation\t[^\n]*crashes[^\n]*\nviolation\t[^\n]*wrong bounds"));
  const fs::path file = FindingsIn("out").at(0) / "finding.json";
  Json record = Json::parse(ReadFile(file));
  for (const char* key : {"title", "output", "upstream"})
    record[key] = "\"></pre><img src=x><script>hacked = 1</script>";
  WriteFile(file, record.dump());
  ASSERT_TRUE(Exits(0, Execute(Mpifuzz({"report", "out"}))));
  EXPECT_EQ(InBrowser(R"js(
      const shown = () => [...document.querySelectorAll("#findings tbody tr:not([hidden])")].map(row => row.cells[0].textContent);
      const seen = [shown(), window.hacked, document.images.length, document.querySelectorAll(".plot polyline").length,
                    document.querySelectorAll(".memory .on-wrong").length];
      document.querySelector("#findings th button").click();
      seen.push(shown());
      words.value = "DUP crashes";
      words.dispatchEvent(new Event("input"));
      document.title = [...seen, shown()].join(" "))js"),
            "wrong-data,crash,wrong-answer  0 3 1 wrong-answer,crash,wrong-data crash");
}

TEST_F(Reports, OfTheFirstFormatStillOpen) {
  WriteFile("out/stats.json", R"({"format": 1, "library": "Some MPI 1.0", "seed": 3, "cases": 5})");
  WriteFile("out/findings/bounds-wrong-1/input.case",
            "mpifuzz-case 1\nt = indexed_block blocklength=1 displacements=[1] type=MPI_CHAR\nextent "
            "type=t\nend\n");
  WriteFile("out/findings/bounds-wrong-1/report.md", "as it was");
  WriteFile(
      "out/findings/bounds-wrong-1/finding.json",
      R"({"format": 1, "id": "bounds-wrong-1", "verdict": "violation", "kind": "wrong-answer", "title": "Old", "observed": "x",
                "library": "Some MPI 1.0", "ranks": 1, "env": {}, "patterns": ["Derived Extent Offset indexed_block"], "first_seen_s": 1, "hits": 2})");
  EXPECT_TRUE(Exits(0, Execute(OnLibrary("replay", {"out"}))));
  EXPECT_EQ(ReadFile("out/findings/bounds-wrong-1/report.md"), "as it was");
  EXPECT_THAT(ReadFile("out/report.html"), AllOf(HasSubstr("One indexed_block(MPI_CHAR)"),
                                                 ContainsRegex("<table id=\"libraries\">.*>passes<")));
  EXPECT_TRUE(Exits(0, Execute(Search("next", "1", "extent") + Strings{"--baseline", "out"})));

  WriteFile("out/findings/bounds-wrong-1/finding.json", "{\n\"id\": 7}");
  const Result damaged = Execute(Mpifuzz({"report", "out"}));
  EXPECT_TRUE(Exits(2, damaged));
  EXPECT_THAT(damaged.err, HasSubstr("bounds-wrong-1/finding.json: \"id\""));
}

TEST_F(Reports, ABaselineExcusesOnlyWhatItHolds) {
  ASSERT_TRUE(Exits(1, Execute(Search("first", "1", "unpack_byte,segfault,extent"))));
  for (const char* baseline : {"first", "first/baseline.txt"}) {
    const Result again =
        Execute(Search("second", "2", "unpack_byte,segfault") + Strings{"--baseline", baseline});
    EXPECT_TRUE(Exits(0, again));
    EXPECT_THAT(again.out,
                AllOf(ContainsRegex("\nfixed\tMPI_Type_get_extent"), HasSubstr("2 still failing, 1 fixed")));
    EXPECT_THAT(FindingsIn("second"), IsEmpty());
  }
  const Result twin =
      Execute(Search("third", "3", "unpack_byte,unpack_twin,segfault") + Strings{"--baseline", "second"});
  EXPECT_TRUE(Exits(1, twin));
  ASSERT_EQ(FindingsIn("third").size(), 1U);
  EXPECT_THAT(ReadFile(FindingsIn("third")[0] / "input.case"), HasSubstr("subarray"));

  const Result replayed =
      Execute(OnLibrary("replay", {"first", "third", "--baseline", "first", "--junit", "results.xml"}) +
              Planting("unpack_byte,unpack_twin,segfault"));
  EXPECT_TRUE(Exits(1, replayed));
  EXPECT_THAT(replayed.out,
              AllOf(ContainsRegex("known first"), ContainsRegex("fixed first"), ContainsRegex("FAIL third")));
  EXPECT_THAT(ReadFile("results.xml"),
              AllOf(HasSubstr(R"(tests="4" failures="1" errors="0" skipped="2")"),
                    HasSubstr(R"(<failure type="wrong-data" message="MPI_Pack or MPI_Unpack)")));
}

TEST_F(Reports, NameTheVersionsWhereABugBeganAndEnded) {
  const std::string before = Release("Some MPI 1.9", "none"), broken = Release("Some MPI 1.10", "extent"),
                    after = Release("Some MPI 2.0", "none");
  WriteFile(
      "bounds.case",
      "mpifuzz-case 1\nt = indexed_block blocklength=1 displacements=[3] type=MPI_INT\nextent type=t\nend\n");
  ASSERT_TRUE(Exits(1, Execute(Mpifuzz({"minimize", "bounds.case", "--out", "out", "--mpi", broken,
                                        "--compare", before}))));
  const fs::path report = FindingsIn("out").at(0) / "report.md";
  EXPECT_THAT(ReadFile(report), AllOf(HasSubstr("Passes on: Some MPI 1.9\n"), HasSubstr("10 of 10")));

  const Result table = Execute(Mpifuzz({"replay", "out", "--mpi", after, "--mpi", broken, "--mpi", before}));
  EXPECT_THAT(
      Lines(table.out),
      ElementsAre(HasSubstr("CASE"),
                  ContainsRegex("^pass +FAIL +pass .*began in Some MPI 1.10; ended in Some MPI 2.0")));
  EXPECT_THAT(ReadFile(report), HasSubstr("Passes on: Some MPI 1.9, Some MPI 2.0\n"));
}

}  // namespace
}  // namespace mpifuzz::e2e
