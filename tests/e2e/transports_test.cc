// Transports are proved, settings are varied and minimized, and ranks can be reached through agents.
#include <nlohmann/json.hpp>

#include "tests/e2e/instrumented.h"

namespace mpifuzz::e2e {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Transports = EndToEnd;
using Hosts = EndToEnd;

Result FuzzCases(const std::string& features, int cases, const Strings& options) {
  return Execute(OnLibrary("fuzz", {"--out", "out", "--seed", "1", "--cases", std::to_string(cases)}) +
                 Only(features) + options);
}

Json JsonIn(const fs::path& file) { return Json::parse(ReadFile(file)); }

void WritePair(const std::string& lines) {
  WriteFile("pair.case", "mpifuzz-case 1\nranks 2\n" + lines +
                             "column = vector count=2 blocklength=1 stride=2 type=MPI_INT\n"
                             "send from=column into=column receiver=1\nend\n");
}

TEST_F(Transports, TcpIsProvedAndOpensWithAllPairs) {
  EXPECT_TRUE(Exits(0, FuzzCases("connect,messages,contiguous", 2, {"--transport", "TCP", "--ranks", "3"})));
  const Json stats = JsonIn("out/stats.json"), proof = stats["transport_proof"].at(0);
  EXPECT_EQ(stats["transport"], "tcp");
  EXPECT_THAT(proof["library_report"].dump(), ContainsRegex("tcp|nemesis|sock"));
  EXPECT_GE(proof["tcp_bytes"], proof["bytes"]);
  EXPECT_GE(stats["transfers"], 2 * 3 * 2);
  EXPECT_EQ(stats["restarts"], 1);
}

TEST_F(Transports, ASilentFallbackIsNoProof) {
  const std::string route =
      "[[route]]\nenv = ['OMPI_MCA_pml=ob1', 'OMPI_MCA_btl=^tcp,openib', 'UCX_TLS=self,sm']\n";
  WriteFile("site.toml", route + "name = 'tcp:unsaid'\nreport = ['by carrier pigeon']\n" + route +
                             "name = 'tcp:uncounted'\nreport = ['share memory']\n");
  for (const auto& [name, reason] : {std::pair("tcp:unsaid", "did not report /by carrier pigeon/"),
                                     {"tcp:uncounted", "TCP carried"},
                                     {"tcp:unknown", "no way to tcp:unknown"}}) {
    const Result result = FuzzCases("send", 1, {"--profile", "site.toml", "--transport", name});
    EXPECT_TRUE(Exits(125, result));
    EXPECT_THAT(result.err, HasSubstr(reason));
  }
  EXPECT_FALSE(fs::exists("out"));
}

TEST_F(Transports, InfinibandNeedsADevice) {
  const bool has_device = fs::exists("/sys/class/infiniband") && !fs::is_empty("/sys/class/infiniband");
  const Result result = FuzzCases("send,contiguous", 1, {"--transport", "ib"});
  EXPECT_TRUE(Exits(has_device ? 0 : 125, result));
  EXPECT_THAT(has_device ? ReadFile("out/stats.json") : result.err,
              HasSubstr(has_device ? "device_packets" : "no InfiniBand"));
}

// The fault is one value of a setting, among all those of the shipped profiles.
TEST_F(Transports, AFindingKeepsOnlyTheSettingThatItNeeds) {
  WriteFile("site.toml",
            "[[setting]]\nenv = ['FAULT={}']\nvalues = ['none', 'gap_write']\npercent = 100\n"
            "[[setting]]\nenv = ['IDLE={}']\nbytes = [100, 200]\npercent = 100\n");
  const Strings layer = {"--env", Planting("")[1]}, site = layer + Strings{"--profile", "site.toml"};
  EXPECT_TRUE(Exits(1, FuzzCases("settings,pack,vector", 12'000,
                                 site + Strings{"--transport", "self", "--payload", "40"})));
  ASSERT_EQ(FindingsIn("out").size(), 1U);
  const fs::path finding = FindingsIn("out")[0];
  const Json json = JsonIn(finding / "finding.json");
  EXPECT_EQ(json["verdict"], "violation");
  EXPECT_EQ(json["env"].size(), 2U) << json["env"];
  EXPECT_EQ(json["env"]["FAULT"], "gap_write");
  EXPECT_THAT(ReadFile(finding / "input.case"), HasSubstr("1\nsetting FAULT=gap_write\nt0"));
  EXPECT_THAT(ReadFile(finding / "repro.c"), HasSubstr("env: FAULT=gap_write"));
  EXPECT_THAT(ReadFile(finding / "report.md"), ContainsRegex("-n 1 env FAULT=gap_write [^ ]* ./repro"));
  EXPECT_TRUE(Exits(1, Execute(OnLibrary("replay", {"out"}) + site)));
  const Result unknown = Execute(OnLibrary("replay", {"out"}) + layer);
  EXPECT_TRUE(Exits(0, unknown));
  EXPECT_THAT(unknown.out, AllOf(HasSubstr("without"), HasSubstr("FAULT=gap_write")));
}

TEST_F(Transports, MinimizingDropsATransportThatIsNotNeeded) {
  WritePair("transport tcp\n");
  const Result result = Execute(OnLibrary("minimize", {"pair.case"}) + Planting("hang"));
  EXPECT_TRUE(Exits(1, result));
  EXPECT_THAT(result.out, AllOf(HasSubstr("ranks 2"), Not(HasSubstr("transport"))));
}

const Strings kThroughAgents = {"--hosts", "localhost"};

TEST_F(Hosts, AgentsChangeNoCaseAndNoCount) {
  const auto counts = [](const Strings& options) {
    EXPECT_TRUE(Exits(0, FuzzCases("send,messages,collective,contiguous", 200,
                                   options + Strings{"--ranks", "3", "--payload", "40"})));
    const Json stats = JsonIn("out/stats.json");
    return Json{stats["cases"], stats["transfers"], stats["payload_bytes"], stats["datatypes"]};
  };
  EXPECT_EQ(counts(kThroughAgents), counts({}));
}

TEST_F(Hosts, AnAbortIsTracedToItsCase) {
  EXPECT_TRUE(Exits(1, FuzzCases("pack,vector,indexed", 100,
                                 kThroughAgents + Planting("abort") + Strings{"--ranks", "1"})));
  EXPECT_THAT(ReadFile(FindingsIn("out").at(0) / "finding.json"),
              AllOf(HasSubstr("violation"), HasSubstr("MPI_Pack aborts")));
}

TEST_F(Hosts, AHangComesWithItsStack) {
  WritePair("");
  const Result result = Execute(OnLibrary("replay", {"pair.case"}) + kThroughAgents + Planting("hang"));
  EXPECT_TRUE(Exits(1, result));
  EXPECT_THAT(result.out, AllOf(HasSubstr("rank 1: in MPI_Recv"), HasSubstr("faulty_layer.so")));
}

TEST_F(Hosts, EdgesAndSanitizersReportsTravel) {
  EXPECT_TRUE(Exits(1, Execute(Mpifuzz({"fuzz", "--out", "out", "--seed", "3", "--ranks", "1", "--payload",
                                        "40", "--cases", "40"}) +
                               Instrumented("overflow") + Only("pack,vector,indexed") + kThroughAgents)));
  EXPECT_GT(JsonIn("out/stats.json")["edges"], 10);
  EXPECT_THAT(ReadFile(FindingsIn("out").at(0) / "finding.json"),
              AllOf(HasSubstr("violation"), HasSubstr("in Overflow")));
}

TEST_F(Hosts, ASitesLauncherGetsItsWordsAsTheyAre) {
  WriteScript("my launcher", "printf '%s|' \"$1\" \"$2\" \"$3\" >words; shift 3; exec \"$@\"");
  WriteFile("one.case", "mpifuzz-case 1\npack from=MPI_INT into=MPI_INT\nend\n");
  EXPECT_TRUE(
      Exits(0, Execute(OnLibrary("replay", {"one.case", "--launcher",
                                            "'./my launcher' -n{ranks} \"on {hosts}\" $(date) {program}"}) +
                       kThroughAgents)));
  EXPECT_EQ(ReadFile("words"), "-n1|on localhost|$(date)|");
}

}  // namespace
}  // namespace mpifuzz::e2e
