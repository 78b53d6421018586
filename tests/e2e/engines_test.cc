// The guided engines, their corpus and the coverage that they report.
#include <nlohmann/json.hpp>

#include "tests/e2e/instrumented.h"

namespace mpifuzz::e2e {
namespace {

using Json = nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class Engines : public EndToEnd, public testing::WithParamInterface<std::string> {
 protected:
  static Strings Options(const std::string& out, int cases) {
    fs::create_directory("empty");
    return {"--engine", GetParam(), "--out",   out, "--corpus", "empty",
            "--seed",   "5",        "--ranks", "1", "--cases",  std::to_string(cases)};
  }
};

Json StatsOf(const fs::path& out) { return Json::parse(ReadFile(out / "stats.json")); }

TEST_P(Engines, GoOnPastFindingsOnAnUninstrumentedLibrary) {
  EXPECT_TRUE(
      Exits(1, Execute(OnLibrary("fuzz", Options("out", 3000)) +
                       Only("pack,query,vector,indexed,indexed_block") + Planting("gap_write,extent"))));
  std::string titles;
  for (const fs::path& finding : FindingsIn("out")) titles += Lines(ReadFile(finding / "report.md")).at(0);
  EXPECT_THAT(titles, HasSubstr("MPI_Unpack"));
  EXPECT_THAT(titles, HasSubstr("MPI_Type_get_extent"));
  const Json stats = StatsOf("out");
  EXPECT_EQ(stats["cases"], 3000);
  EXPECT_GT(stats["mutators"]["cross-calls"]["runs"], 0);
  EXPECT_THAT(FilesIn("out/corpus"), SizeIs(testing::AllOf(testing::Gt(20), stats["corpus"].get<size_t>())));
  EXPECT_FALSE(stats["calls"].contains("MPI_Type_create_darray")) << "a mutant ignored --only";
  EXPECT_THAT(Lines(Execute(OnLibrary("replay", {"out"})).out), SizeIs(FindingsIn("out").size()));
}

TEST_P(Engines, ClimbALadderOfEdges) {
  EXPECT_TRUE(Exits(1, Execute(Mpifuzz({"fuzz", "--payload", "100"}) + Options("out", 60'000) +
                               Instrumented("ladder") + Only("pack,vector,exotic,overlap,interleave"))));
  ASSERT_THAT(FindingsIn("out"), Not(IsEmpty()));
  EXPECT_THAT(FilesIn("out/findings"),
              testing::Contains(testing::Pair(testing::EndsWith("repro.c"),
                                              HasSubstr("MPI_Type_vector(5, 7, 3, MPI_UINT16_T"))));
}

TEST_P(Engines, KeepNoCaseForNoiseAndReportCoverage) {
  const Result result =
      Execute(Mpifuzz({"fuzz"}) + Options("out", 2000) + Instrumented("jitter") + Only("pack,vector"));
  EXPECT_TRUE(Exits(0, result));
  const Json stats = StatsOf("out");
  EXPECT_GT(stats["edges"], 64);
  EXPECT_LT(stats["corpus"], 20);
  EXPECT_EQ(stats["edges"], Lines(ReadFile("out/edges/liblayer.so.edges")).size());
  EXPECT_THAT(result.out, HasSubstr("Reached " + stats["edges"].dump() + " of"));
  EXPECT_THAT(ReadFile("out/coverage.md"),
              ContainsRegex("\\| [1-9][0-9]* \\| [0-9]+ \\| MPI_Pack \\| [^ ]*instrumented_layer.c"));
  EXPECT_THAT(ReadFile("out/coverage.md"), Not(HasSubstr("MPI_Type_get_name")));
}

INSTANTIATE_TEST_SUITE_P(Both, Engines, testing::Values("libfuzzer", "afl"),
                         [](const auto& info) { return info.param; });

using Corpus = EndToEnd;

Json Fuzz(const std::string& out, int seed, int cases) {
  fs::create_directory("empty");
  EXPECT_TRUE(Exits(
      0, Execute(OnLibrary("fuzz", {"--engine", "libfuzzer", "--out", out, "--corpus", "empty", "--ranks",
                                    "1", "--seed", std::to_string(seed), "--cases", std::to_string(cases)}) +
                 Only("pack,vector,indexed"))));
  return StatsOf(out);
}

TEST_F(Corpus, ARunResumesFromItsFolder) {
  const Json first = Fuzz("out", 1, 3000);
  EXPECT_GE(Fuzz("out", 2, first["corpus"].get<int>() + 1)["features"], first["features"]);
  EXPECT_LT(Fuzz("afresh", 2, first["corpus"].get<int>() + 1)["features"], first["features"]);
}

TEST_F(Corpus, MergingKeepsEveryFeatureInFewerCases) {
  const Json a = Fuzz("a", 1, 2000), b = Fuzz("b", 2, 2000);
  const auto before = FilesIn("a/corpus");
  EXPECT_TRUE(Exits(0, Execute(OnLibrary("merge", {"a", "b/corpus", "--out", "both"}))));
  const int kept = static_cast<int>(FilesIn("both/corpus").size());
  EXPECT_LT(kept, a["corpus"].get<int>() + b["corpus"].get<int>());
  EXPECT_EQ(FilesIn("a/corpus"), before);
  EXPECT_GE(Fuzz("both", 3, kept + 1)["features"], std::max(a["features"], b["features"]));

  WriteFile("a/corpus/bad.case", "mpifuzz-case 1\nteleport\nend\n");
  const Result refused = Execute(OnLibrary("merge", {"b", "--out", "a", "--keep", "5"}));
  EXPECT_TRUE(Exits(2, refused));
  EXPECT_THAT(refused.err, HasSubstr("bad.case:2"));
  fs::remove("a/corpus/bad.case");
  EXPECT_EQ(FilesIn("a/corpus"), before);
  EXPECT_TRUE(Exits(0, Execute(OnLibrary("merge", {"b", "--out", "a", "--keep", "5"}))));
  EXPECT_THAT(FilesIn("a/corpus"), SizeIs(5));
}

// The in-process targets.
using Targets = EndToEnd;

// The library may have a bug of its own that is met before the planted one.
void ExpectUsableCrash(const fs::path& crash) {
  EXPECT_TRUE(Exits(1, Execute(OnLibrary("replay", {crash.parent_path()}) + Planting("gap_write"))));
  const Result minimal = Execute(OnLibrary("minimize", {crash}) + Planting("gap_write"));
  EXPECT_TRUE(Exits(1, minimal));
  EXPECT_THAT(minimal.out, HasSubstr("pack from="));
  EXPECT_THAT(Execute(Mpifuzz({"emit-c", crash})).out, HasSubstr("MPI_Pack"));
}

// They read their lists of expected failures from there.
Strings InDataFolder(const Strings& command) {
  return Strings{"env", "-C", DataFile("PACK_FUZZER").parent_path().parent_path()} + command;
}

TEST_F(Targets, CheckEveryByte) {
  WriteFile("gaps.case",
            "mpifuzz-case 1\ncolumn = vector count=4 blocklength=1 stride=3 type=MPI_INT\npack "
            "from=4*MPI_INT into=column\nend\n");
  const Strings fault = Planting("gap_write"), command = {DataFile("PACK_FUZZER"), fs::absolute("gaps.case")};
  EXPECT_THAT(Execute(InDataFolder(command)).err, HasSubstr("1 cases passed"));
  EXPECT_THAT(Execute(InDataFolder(Strings{fault[1], fault[3]} + command)).err,
              HasSubstr("MPI_Unpack gives wrong data"));
}

TEST_F(Targets, LibFuzzersCrashFileIsACase) {
  const Strings fault = Planting("gap_write");
  fs::create_directory("crashes");
  const Result run =
      Execute(InDataFolder({fault[1], fault[3], DataFile("PACK_FUZZER"), "-seed=1", "-runs=100000",
                            "-artifact_prefix=" + fs::absolute("crashes/").string()}));
  EXPECT_THAT(run.err, HasSubstr("Test unit written"));
  ASSERT_THAT(FilesIn("crashes"), SizeIs(1));
  ExpectUsableCrash(fs::directory_iterator("crashes")->path());
}

TEST_F(Targets, AflsCrashFileIsACase) {
  const Strings fault = Planting("gap_write");
  WriteFile("seeds/one", "mpifuzz-case 1\npack from=2*MPI_INT into=2*MPI_INT\nend\n");
  const Result run =
      Execute(InDataFolder({"AFL_PRELOAD=" + fault[1].substr(fault[1].find('/')), fault[3],
                            "AFL_BENCH_UNTIL_CRASH=1", "AFL_NO_AFFINITY=1", DataFile("RUN_AFL"), "pack",
                            DataFile("PACK_AFL_TARGET"), DataFile("MUTATOR_FOR_AFL"), "-i",
                            fs::absolute("seeds"), "-o", fs::absolute("out"), "-s", "1", "-E", "100000"}));
  EXPECT_TRUE(Exits(0, run));
  fs::remove("out/default/crashes/README.txt");
  ASSERT_THAT(FilesIn("out/default/crashes"), Not(IsEmpty()));
  ExpectUsableCrash(fs::directory_iterator("out/default/crashes")->path());
}

}  // namespace
}  // namespace mpifuzz::e2e
