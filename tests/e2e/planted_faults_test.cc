// Plants known bugs in the library, and checks that each is found, minimized, confirmed and reported once.
#include <nlohmann/json.hpp>

#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr size_t kMaxFindingsForOneCause = 2;

struct Fault {
  std::string name;      // In faulty_layer.c or faulty_programs.c.
  std::string features;  // More constructors than the fault needs, so that there is something to minimize.
  std::string kind;      // A regular expression.
  std::string title;     // A regular expression.
  int ranks = 1;
  int cases = 400;
  Strings options = {};
  size_t most_lines = 50;
};

void PrintTo(const Fault& fault, std::ostream* out) { *out << fault.name; }

const std::vector<Fault> kFaults = {
    {"unpack_byte", "pack,vector,hindexed_block", "wrong-data", "MPI_Unpack .*hindexed_block"},
    {"gap_write", "pack,vector,indexed", "wrong-data", "MPI_Unpack .*vector"},
    {"overrun", "pack,contiguous,vector", "wrong-data", "MPI_Unpack writes outside a buffer"},
    {"packed_input", "pack,vector,indexed", "wrong-data", "MPI_Unpack changes its input.*vector"},
    {"send_buffer", "send,vector,indexed", "wrong-data", "MPI_Send.* changes its input.*indexed"},
    {"extent", "query,vector,indexed_block", "wrong-answer", "MPI_Type_get_extent .*indexed_block"},
    {"contents", "decode,vector,hindexed", "wrong-answer", "MPI_Type_get_contents .*hindexed"},
    {"get_count", "send,status,vector", "wrong-answer", "MPI_Get_count"},
    {"status_tag", "send,vector", "wrong-answer", "wrong status"},
    {"large_message", "send,vector", "wrong-data", "wrong data.*two ranks", 2, 40, {"--payload", "4k"}},
    // Packed bytes are opaque, so too little room shows only in what packing then does, and that differs.
    {"pack_size", "pack,vector,hvector", "wrong-answer|wrong-data|error", "MPI_Pack.*hvector"},
    {"error_return", "pack,vector,subarray", "error", "MPI_Type_create_subarray returns an error"},
    {"segfault", "pack,vector,indexed,dup", "crash", "MPI_Type_dup crashes.*indexed"},
    {"abort", "pack,vector,indexed", "crash", "MPI_Pack aborts.*vector"},
    {"hang", "send,vector", "hang", "hangs.*vector", 2, 20},
    {"crowd", "pack,lifetime,vector", "wrong-answer", "MPI_Type_size .*many types", 1, 1500},
    {"freed_child", "pack,lifetime,contiguous", "wrong-data", "contiguous.*freed early"},
};

const Strings kSmall = {"--payload", "64"};

const std::vector<Fault> kProgramFaults = {
    // Data.
    {"stale_send", "messages,persistent,contiguous", "wrong-data", "send=persistent", 1, 60, kSmall},
    {"bcast_byte", "collective,contiguous", "wrong-data", "MPI_Bcast .*root", 2, 400, {"--payload", "200"}},
    {"in_place_sum", "reduction,in-place,contiguous", "wrong-data", "MPI_Allreduce .*in_place", 2, 300,
     kSmall},
    {"gatherv_places", "collective,contiguous", "wrong-data", "MPI_Gatherv .*reversed", 2, 100, kSmall, 55},
    {"thread_bcast", "collective,threads,contiguous", "wrong-data", "MPI_Bcast .*thread", 1, 20, kSmall, 55},
    {"accumulate_min", "rma,contiguous", "wrong-data", "MPI_Accumulate .*op=min", 1, 200, kSmall},
    {"put_unit", "rma,contiguous", "wrong-data", "MPI_Put .*unit", 1, 40, kSmall},
    {"write_all_hole", "io,vector", "wrong-data", "MPI_File_write_at_all .*holes in the view", 1, 60, kSmall,
     90},
    // Order.
    {"overtake", "messages,contiguous", "wrong-data", "MPI_Irecv .*by=waitall", 1, 100, kSmall},
    {"ssend_early", "messages,contiguous", "wrong-answer", "too early.*mode=synchronous", 2, 150, kSmall, 60},
    // Statuses.
    {"probe_count", "messages,probe,wildcard,contiguous", "wrong-answer", "MPI_Iprobe .*status.*any_tag", 1,
     100, kSmall},
    {"waitall_source", "messages,contiguous", "wrong-answer", "wrong status.*by=waitall", 1, 60, kSmall},
    {"null_status", "messages,contiguous", "wrong-answer", "MPI_Test .*not empty", 1, 100, kSmall},
    {"cancel_flag", "messages,cancel,contiguous", "wrong-answer", "MPI_Cancel .*cancelled", 1, 30, kSmall},
    // Indices and handles.
    {"waitany_index", "messages,contiguous", "wrong-answer", "MPI_Waitany", 1, 60, kSmall},
    {"testsome_twice", "messages,contiguous", "wrong-answer", "MPI_Testsome", 1, 60, kSmall, 60},
    {"waitsome_none", "messages,contiguous", "wrong-answer", "MPI_Waitsome", 1, 60, kSmall},
    {"handle_kept", "messages,contiguous", "wrong-answer", "MPI_Testall .*handle", 1, 60, kSmall},
    // Communicators.
    {"split_key", "collective,comm,contiguous", "wrong-answer", "MPI_Comm_split .*reversed|MPI_Intercomm", 2,
     30, kSmall},
    {"shift_sign", "collective,topology,contiguous", "wrong-answer", "MPI_Cart_shift", 2, 200, kSmall},
    // Crashes, a hang and a leak.
    {"free_active", "messages,lifetime,contiguous", "crash", "MPI_Request_free crashes", 1, 60, kSmall},
    {"free_unstarted", "messages,persistent,lifetime,contiguous", "crash", "MPI_Request_free .*unstarted", 1,
     60, kSmall},
    {"sub_grid", "collective,topology,contiguous", "crash", "MPI_Cart_sub", 1, 200, kSmall},
    {"finalize", "messages,lifecycle,contiguous", "crash", "MPI_Finalize crashes", 1, 48, kSmall},
    {"alltoall_hang", "collective,contiguous", "hang", "MPI_Alltoall hangs", 3, 10, kSmall},
    {"wildcard_leak", "messages,leaks,wildcard,contiguous", "leak", "leaks memory.*any_source", 1, 16, kSmall,
     65},
};

Strings FuzzCommand(const std::string& features, int ranks, int cases) {
  return OnLibrary("fuzz", {"--out", "out", "--seed", "1", "--ranks", std::to_string(ranks), "--cases",
                            std::to_string(cases)}) +
         Only(features);
}

Strings Replay(const fs::path& finding) { return OnLibrary("replay", {finding / "input.case"}); }

Json RecordOf(const fs::path& finding) { return Json::parse(ReadFile(finding / "finding.json")); }

// A finding that also fails without the layer is a bug of the library's own. So may be an unconfirmed one
// in a search of lifetimes: MPICH 4.0 corrupts itself when many types are alive, and later cases suffer.
std::vector<fs::path> PlantedFindings(const Fault& fault) {
  const bool lifetimes = fault.features.contains("lifetime");
  std::vector<fs::path> findings = FindingsIn("out");
  std::erase_if(findings, [&](const fs::path& finding) {
    if (lifetimes && RecordOf(finding).at("verdict") == "unconfirmed") return true;
    const Result unplanted = Execute(Replay(finding));
    EXPECT_LE(unplanted.status, 1) << unplanted.err;
    return unplanted.status != 0;
  });
  return findings;
}

void CheckRecord(const Json& record, const Fault& fault) {
  EXPECT_EQ(record.at("verdict"), "violation");
  EXPECT_THAT(record.at("kind").get<std::string>(), testing::MatchesRegex(fault.kind));
  EXPECT_THAT(record.at("title").get<std::string>(), ContainsRegex(fault.title));
  EXPECT_EQ(record.at("ranks"), fault.ranks);
  EXPECT_EQ(record.at("env").at("FAULT"), fault.name);
  EXPECT_GT(record.at("first_seen_s").get<double>(), 0);
  EXPECT_GE(record.at("hits").get<int64_t>(), 1);
}

void CheckProgram(const fs::path& program, const Fault& fault) {
  const Strings lines = Lines(ReadFile(program));
  EXPECT_LE(lines.size(), fault.most_lines);
  EXPECT_THAT(lines, Contains(" * ranks: " + std::to_string(fault.ranks)));
  EXPECT_THAT(lines, Contains(AllOf(StartsWith(" * env: "), HasSubstr("FAULT=" + fault.name))));
  EXPECT_TRUE(Exits(0, CompileStrictly(program)));
}

class PlantedFault : public EndToEnd, public testing::WithParamInterface<Fault> {};

TEST_P(PlantedFault, BecomesAConfirmedMinimalFinding) {
  const Fault& fault = GetParam();
  const Result run =
      Execute(FuzzCommand(fault.features, fault.ranks, fault.cases) + fault.options + Planting(fault.name));
  ASSERT_TRUE(Exits(1, run));
  const std::vector<fs::path> findings = PlantedFindings(fault);
  EXPECT_THAT(findings, testing::Not(IsEmpty())) << run.out;
  EXPECT_LE(findings.size(), kMaxFindingsForOneCause) << run.out;
  for (const fs::path& finding : findings) {
    SCOPED_TRACE(ReadFile(finding / "input.case"));
    const Json record = RecordOf(finding);
    CheckRecord(record, fault);
    CheckProgram(finding / "repro.c", fault);
    const std::string program = ReadFile(finding / "repro.c");
    EXPECT_THAT(ReadFile(finding / "report.md"), HasSubstr(program.substr(program.find("#include"))));
    EXPECT_THAT(run.out, HasSubstr(finding.string()));
    EXPECT_TRUE(Exits(1, Execute(Replay(finding) + Planting(fault.name))));
  }
}

INSTANTIATE_TEST_SUITE_P(Datatypes, PlantedFault, testing::ValuesIn(kFaults),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Programs, PlantedFault, testing::ValuesIn(kProgramFaults),
                         testing::PrintToStringParamName());

using PlantedFaults = EndToEnd;

constexpr const char* kBroadFeatures = "pack,send,query,vector,indexed,indexed_block,dup,subarray";

TEST_F(PlantedFaults, AreAllFoundTogetherThoughOneCrashes) {
  const Result run = Execute(FuzzCommand(kBroadFeatures, 1, 1500) +
                             Planting("segfault,error_return,gap_write,send_buffer,extent"));
  ASSERT_TRUE(Exits(1, run));
  Strings titles;
  for (const fs::path& finding : FindingsIn("out")) {
    EXPECT_EQ(RecordOf(finding).at("verdict"), "violation") << run.out;
    titles.push_back(RecordOf(finding).at("title"));
  }
  for (const char* title : {"MPI_Type_dup crashes", "MPI_Type_create_subarray returns an error",
                            "MPI_Unpack gives wrong data", "changes its input", "gives wrong bounds"}) {
    EXPECT_THAT(
        titles,
        Contains(HasSubstr(title)).Times(AllOf(testing::Ge(1U), testing::Le(kMaxFindingsForOneCause))));
  }
  const Json stats = Json::parse(ReadFile("out/stats.json"));
  EXPECT_EQ(stats.at("cases"), 1500);
  EXPECT_GE(stats.at("restarts"), 1);
}

TEST_F(PlantedFaults, OfLifetimeAreFoundByQueriesAlone) {
  const Result run = Execute(FuzzCommand("query,lifetime,vector", 1, 10000) + Planting("crowd"));
  EXPECT_TRUE(Exits(1, run));
  EXPECT_THAT(run.out, ContainsRegex("violation\tMPI_Type_size .*many types"));
}

// Gives the case of the one finding, whose program must loop and have failed each time.
std::string LoopingCaseOf(const std::string& fault, const std::string& features, int cases) {
  EXPECT_TRUE(Exits(1, Execute(FuzzCommand(features, 1, cases) + kSmall + Planting(fault))));
  EXPECT_EQ(FindingsIn("out").size(), 1U);
  const fs::path finding = FindingsIn("out").at(0);
  const Json record = RecordOf(finding);
  EXPECT_EQ(record.at("verdict"), "violation");
  EXPECT_EQ(record.at("rate").at("failures"), record.at("rate").at("runs"));
  EXPECT_THAT(ReadFile(finding / "repro.c"), HasSubstr("for (long run = 0;"));
  EXPECT_TRUE(Exits(0, CompileStrictly(finding / "repro.c")));
  EXPECT_TRUE(Exits(1, Execute(Replay(finding) + Planting(fault))));
  EXPECT_TRUE(Exits(0, Execute(Replay(finding))));
  return ReadFile(finding / "input.case");
}

TEST_F(PlantedFaults, OfACounterBecomeALoop) {
  EXPECT_THAT(Lines(LoopingCaseOf("counter", "pack,vector", 600)),
              testing::ElementsAre("mpifuzz-case 1", StartsWith("runs "), StartsWith("pack "), "end"));
}

TEST_F(PlantedFaults, OfChanceBecomeALoop) {
  EXPECT_THAT(LoopingCaseOf("chance", "pack,vector", 100), HasSubstr("vector"));
}

TEST_F(PlantedFaults, OfAnEarlierCaseKeepWhatTheyNeedOfIt) {
  EXPECT_THAT(LoopingCaseOf("free_list", "pack,vector,subarray", 200),
              AllOf(HasSubstr("subarray"), HasSubstr("vector")));
}

TEST_F(PlantedFaults, LeaveNoFindingWhenNoneIsChosen) {
  for (const auto& [ranks, cases] : {std::pair(1, 1500), std::pair(2, 40)}) {
    EXPECT_TRUE(Exits(0, Execute(FuzzCommand(kBroadFeatures, ranks, cases) + Planting("none"))));
    EXPECT_THAT(FindingsIn("out"), IsEmpty());
  }
}

}  // namespace
}  // namespace mpifuzz::e2e
