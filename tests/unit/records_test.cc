// Versions, baselines, and text that is made public.
#include <gmock/gmock.h>

#include <fstream>

#include "src/case/errors.h"
#include "src/report/markup.h"
#include "src/report/privacy.h"
#include "src/store/baseline.h"
#include "src/store/pattern_words.h"
#include "src/store/versions.h"

namespace mpifuzz {
namespace {

using enum Result;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Results kResults = {{"MPICH 4.0.2", kPasses},   {"MPICH 4.10", kPasses}, {"MPICH 4.2rc1", kFails},
                          {"MPICH 4.2", kFails},      {"MPICH 4.3", kSkipped}, {"Open MPI 5.0.9", kFails},
                          {"Open MPI 5.0.11", kFails}};

TEST(Versions, ChangesAreNamedWithinEachProduct) {
  EXPECT_EQ(ChangesIn(kResults), "began in MPICH 4.2rc1; ended in MPICH 4.10");
}

TEST(Versions, AnUnlistedOneIsLikeTheOneBeforeIt) {
  EXPECT_EQ(ExpectedToFail(kResults, "MPICH 4.3"), true);
  EXPECT_EQ(ExpectedToFail(kResults, "MPICH 5.0"), false);
  EXPECT_EQ(ExpectedToFail(kResults, "MPICH 3.3"), false);
  EXPECT_EQ(ExpectedToFail(kResults, "MVAPICH 4.1"), std::nullopt);
}

std::vector<Finding> Read(const std::string& text) {
  const std::string file = testing::TempDir() + "/known.txt";
  std::ofstream(file, std::ios::binary) << text;
  return ReadBaseline(file);
}

constexpr const char* kBaseline = R"(mpifuzz-baseline 1

finding transfer-wrong-1
title Bytes go astray
kind wrong-data
known some-bug
flaky
pattern transfer-wrong Moves Pack tcp:ucx SOME_LIMIT
mpifuzz-case 1
pack from=[1*MPI_INT]
end
)";

TEST(BaselineFile, ReadsBackAsItWasWritten) { EXPECT_EQ(BaselineText(Read(kBaseline)), kBaseline); }

TEST(BaselineFile, MayBeAListOfIdsAsPeopleSaveIt) {
  const std::vector<Finding> known =
      Read("\xEF\xBB\xBF# ours\r\n\r\n\tCount-Crash-2 # old\r\nbounds-wrong-3");
  ASSERT_EQ(known.size(), 2U);
  EXPECT_EQ(known[0].id, "count-crash-2");
}

TEST(BaselineFile, AnErrorNamesItsLine) {
  for (const auto& [text, message] :
       {std::pair("finding a\npattern transfer-wrong Moovs", "known.txt:2: \"Moovs\""),
        {"finding a\npattern wrong Moves", "known.txt:2: \"wrong\" is no symptom"},
        {"a\n\nmpifuzz-case 1\nsize type=t\nend", "known.txt:4: type 't'"},
        {"a\nmpifuzz-case 1\n", "known.txt:2: this case is cut off"},
        {"some other text", "known.txt:1: expected finding"}}) {
    EXPECT_THAT([&] { Read(text); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(BaselineFile, NoTwoTraitsDifferOnlyInCase) {
  for (int bit = 0; bit < kTraitCount; ++bit) {
    const std::string name = TraitNames(Traits().set(bit))[0];
    EXPECT_EQ(TraitBit(name), name.empty() ? std::nullopt : std::optional(bit)) << name;
  }
}

TEST(PublicText, NamesNoHomeOrHost) {
  EXPECT_EQ(Anonymous("[n7:12] -L/home/ann/lib on n7.example.org, not n77", {"n7.example.org"}),
            "[HOST1:12] -L$HOME/lib on HOST1, not n77");
}

TEST(PublicText, StaysTextInMarkup) { EXPECT_EQ(MarkupText("<\"\x01\xff"), "&#60;&#34;?\uFFFD"); }

}  // namespace
}  // namespace mpifuzz
