// What counts as new, which cases a merge keeps, and how reports and coverage are read.
#include <gmock/gmock.h>

#include "src/case/parse.h"
#include "src/guide/case_features.h"
#include "src/guide/cover.h"
#include "src/guide/novelty.h"
#include "src/launch/sanitizer_report.h"
#include "src/report/coverage.h"

namespace mpifuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Features = std::vector<uint32_t>;

TEST(Novelty, AnEngineHearsOnlyOfWhatItFound) {
  Novelty novelty;
  EXPECT_THAT(novelty.Candidates(Features{9, 4, 9, 7}), ElementsAre(4, 7, 9));
  novelty.Accept(Features{4, 9}, 0);
  EXPECT_THAT(novelty.Candidates(Features{4, 5}), ElementsAre(5));
  novelty.Accept(Features{5}, 1);
  Features numbers;
  novelty.Tell(Features{4, 5, 7, 9}, 0, true, numbers);
  EXPECT_THAT(numbers, ElementsAre(1, 2));
  novelty.Tell(Features{4, 5, 7, 9}, 1, true, numbers);
  EXPECT_THAT(numbers, ElementsAre(1));
}

TEST(Novelty, NoiseSoonCostsNoMoreRuns) {
  Novelty novelty;
  size_t chances = 0;
  for (int run = 0; run < 100'000; ++run) chances += novelty.Candidates(Features{3}).size();
  EXPECT_EQ(chances, 6U);
}

TEST(Cover, TakesTheRichestAndThenTheSmallest) {
  const std::vector<CoverCandidate> cases = {{{1, 2}, 10}, {{1, 2, 3}, 90}, {{3, 4}, 50}, {{4}, 20}, {{}, 1}};
  EXPECT_THAT(GreedyCover(cases, 9), ElementsAre(1, 3));
  EXPECT_THAT(GreedyCover(cases, 1), ElementsAre(1));
}

Features FeaturesOf(const std::string& lines, uint64_t waited_steps = 0) {
  Features features;
  ListCaseFeatures(ParseCase("mpifuzz-case 1\n" + lines + "\nend\n", "test"), waited_steps, features);
  return features;
}

TEST(CaseFeatures, TellNestingsSizesAndRequestStatesApart) {
  const std::string inner = "a = contiguous count=2 type=MPI_INT\n", packed = "\npack from=b";
  EXPECT_NE(FeaturesOf(inner + "b = dup type=a" + packed),
            FeaturesOf(inner + "b = contiguous count=1 type=a" + packed));
  EXPECT_NE(FeaturesOf("pack from=5000*MPI_CHAR"), FeaturesOf("pack from=9000*MPI_CHAR"));
  EXPECT_EQ(FeaturesOf("pack from=5000*MPI_CHAR"), FeaturesOf("pack from=5001*MPI_CHAR salt=3"));
  const std::string message = "messages from=MPI_INT send=nonblocking by=test";
  EXPECT_NE(FeaturesOf(message), FeaturesOf(message, 1));
}

std::string AsanReport(const std::string& fault, const std::string& offset) {
  return "==7==ERROR: AddressSanitizer: " + fault +
         " on address 0x5020 at pc 0x7f\nREAD of size 4 at 0x5020 thread T0\n    #0 0x7f01  "
         "(/nowhere/libmpi.so+" +
         offset +
         ") (BuildId: 1f)\n    #1 0x7f02  (/nowhere/libmpi.so+0x20)\n\nSUMMARY: AddressSanitizer\nShadow "
         "bytes\n";
}

TEST(SanitizerReports, HaveOneSiteInRanksAndReproducers) {
  const auto reports = SanitizerReportsIn("noise\n" + AsanReport("use-after-poison", "0x10") +
                                          AsanReport("heap-buffer-overflow", "0x10") +
                                          AsanReport("heap-buffer-overflow", "0x11") +
                                          "/home/someone/mpi/src/x/op.c:3:9: runtime error: signed integer "
                                          "overflow: 5 + 9 cannot be represented\n");
  ASSERT_EQ(reports.size(), 4U);
  EXPECT_EQ(reports[0].site, reports[1].site);
  EXPECT_NE(reports[1].site, reports[2].site);
  EXPECT_EQ(reports[1].family, reports[2].family);
  EXPECT_THAT(reports[0].text, Not(HasSubstr("Shadow")));
  EXPECT_EQ(reports[3].fault, "has undefined behaviour (signed integer overflow)");
  EXPECT_THAT(reports[3].text, testing::StartsWith("src/x/op.c:3:9"));
  EXPECT_THAT(SanitizerReportsIn("    #0 0x1 (/a+0x1)\n"), IsEmpty());
}

TEST(SanitizerReports, SurviveTwoRanksThatPrintInTurns) {
  const std::string report = AsanReport("heap-buffer-overflow", "0x10");
  EXPECT_EQ(SanitizerReportsIn(report.substr(0, report.find("READ")) + report).at(0).site,
            SanitizerReportsIn(report).at(0).site);
  EXPECT_EQ(SanitizerReportsIn(report + "SUMMARY: a.c:1:2: runtime error: shift exponent\n").size(), 1U);
}

TEST(CoverageReport, ListsTheLargestUnreachedFunctionsFirst) {
  const std::string_view types = "/build/mpich/src/mpi/datatype/a.c", other = "/build/mpich/src/util/b|c.c";
  const std::vector<CoveredEdge> edges = {{"small", types, false},
                                          {"large", types, false},
                                          {"large", types, false},
                                          {"used", types, true},
                                          {"aside", other, false}};
  const CoverageReport report = ReportCoverage("MPICH", edges);
  EXPECT_EQ(report.summary, "1 of 5 edges; datatypes 1 of 4");
  EXPECT_THAT(report.markdown,
              HasSubstr("| 0 | 2 | large | mpi/datatype/a.c |\n| 0 | 1 | small | mpi/datatype/a.c |\n\n"));
  EXPECT_THAT(report.markdown, HasSubstr("| 0 | 1 | util/b\\|c.c |"));
}

}  // namespace
}  // namespace mpifuzz
