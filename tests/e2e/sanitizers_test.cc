// What only a sanitizer sees becomes a confirmed finding, once.
#include <nlohmann/json.hpp>

#include "tests/e2e/instrumented.h"

namespace mpifuzz::e2e {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;
using Sanitizers = EndToEnd;

Result Fuzz(const Strings& library, const std::string& features, int cases) {
  return Execute(Mpifuzz({"fuzz", "--out", "out", "--seed", "3", "--ranks", "1", "--payload", "40", "--cases",
                          std::to_string(cases)}) +
                 library + Only(features));
}

Strings Findings() {
  Strings found;
  for (const fs::path& folder : FindingsIn("out")) {
    const Json finding = Json::parse(ReadFile(folder / "finding.json"));
    found.push_back(std::string(finding["verdict"]) + " " + std::string(finding["kind"]) + ": " +
                    std::string(finding["title"]));
  }
  return found;
}

TEST_F(Sanitizers, ReportsAreConfirmedAndFoldedByStack) {
  EXPECT_TRUE(Exits(1, Fuzz(Instrumented("over_read,array_read,overflow"), "pack,vector,indexed", 150)));
  EXPECT_THAT(
      Findings(),
      UnorderedElementsAre(
          HasSubstr("violation memory-error: MPI_Pack reads outside a buffer in ReadPastEnd for vector"),
          HasSubstr("violation memory-error: MPI_Type_indexed reads outside a buffer in ReadPastArray"),
          HasSubstr("violation undefined-behavior: MPI_Pack has undefined behaviour (signed integer "
                    "overflow) in Overflow")));
  for (const fs::path& finding : FindingsIn("out")) {
    EXPECT_THAT(ReadFile(finding / "report.md"),
                AllOf(testing::ContainsRegex("#0 [A-Za-z]+ [^ ]*instrumented_layer.c:[0-9]+"),
                      HasSubstr("main repro.c:"), HasSubstr("-fsanitize=address,undefined repro.c")));
    EXPECT_LE(Lines(ReadFile(finding / "repro.c")).size(), 45U);
    EXPECT_TRUE(
        Exits(1, Execute(Mpifuzz({"replay", finding}) + Instrumented("over_read,array_read,overflow"))));
  }
  EXPECT_TRUE(Exits(0, Execute(Mpifuzz({"replay", "out"}) + Instrumented("none"))));
}

TEST_F(Sanitizers, GccsWorkToo) {
  EXPECT_TRUE(Exits(1, Fuzz(Instrumented("use_after_free,overflow", BuiltBy::kGcc), "pack,indexed", 40)));
  EXPECT_THAT(
      Findings(),
      UnorderedElementsAre(HasSubstr("violation memory-error: MPI_Pack reads released memory in ReadFreed"),
                           HasSubstr("violation undefined-behavior")));
  EXPECT_THAT(ReadFile("out/stats.json"), Not(HasSubstr("edges")));
}

TEST_F(Sanitizers, ALeakIsAFindingButACacheIsNot) {
  // The cache gets one fixed case: MPICH 4.0 over UCX leaks each type with gaps in half of all processes.
  WriteFile("loop.case",
            "mpifuzz-case 1\nt = contiguous count=2 type=MPI_INT\ncommit type=t\nsoak times=100\nend\n");
  EXPECT_TRUE(Exits(0, Execute(Mpifuzz({"replay", "loop.case"}) + Instrumented("cache"))));
  EXPECT_TRUE(Exits(1, Execute(Mpifuzz({"replay", "loop.case"}) + Instrumented("leak"))));
  EXPECT_TRUE(Exits(1, Fuzz(Instrumented("leak"), "leaks,messages,contiguous", 16)));
  EXPECT_THAT(Findings(), testing::Each(HasSubstr("violation leak")));
}

}  // namespace
}  // namespace mpifuzz::e2e
