// Profiles, the settings that are drawn from them and dropped again, and the gate for other hosts.
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <fstream>
#include <set>

#include "src/case/errors.h"
#include "src/launch/gate.h"
#include "src/reduce/drop_settings.h"
#include "src/tune/tuning.h"

namespace mpifuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kProfile = R"(
library = '^Some MPI'
prefix = "SOME_"
[[route]]
name = "shm:own"
report = ['shared']
limits = ["SOME_eager", 64]
[[route]]
name = "tcp:absent"
needs = ["SOME_absent"]
report = ['tcp']
[[route]]
name = "tcp:first"
env = ["SOME_way=first"]
report = ['tcp']
[[route]]
name = "tcp:second"
env = ["SOME_way=second"]
report = ['tcp']
[[setting]]
routes = 'shm:'
env = ["SOME_first={}", "SOME_eager={}"]
bytes = [96, 4096]
percent = 100
[[setting]]
kind = "algorithm"
each = 'SOME_\w+_algorithm'
listed_by = '\n(\w+) - '
except = ["auto"]
not_for = ["op=user_ordered"]
percent = 100
[[setting]]
env = ["SOME_unreported={}"]
values = [1]
percent = 100
)";

constexpr const char* kListing =
    "variable: first 0\nvariable: eager 4096\na warning of the library\n"
    "variable: bcast_algorithm 0\nchoice: auto\nchoice: Tree\nchoice: ring\nchoice: chain\n"
    "variable: SOME_scan_algorithm 0\ntext: Which one:\ntext: auto - any\ntext: linear - in a row\n";

Profile ProfileOf(const std::string& text) {
  const std::string file = testing::TempDir() + "/p.toml";
  std::ofstream(file, std::ios::binary) << text;
  return ReadProfile(file);
}

Tuning TuningWith(Strings pinned = {}, const std::string& version = "Some MPI 1") {
  return {{ProfileOf(kProfile)}, version, std::move(pinned), [] { return kListing; }};
}

Strings NamesOfRoutes(const std::vector<const Route*>& routes) {
  Strings names;
  names.reserve(routes.size());
  for (const Route* route : routes) names.push_back(route->name);
  return names;
}

TEST(Profiles, ErrorsNameTheLine) {
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {"\nlibrary = [", "p.toml:2: "},
           {"\nlibary = 'x'", "p.toml:2: \"libary\" is not one of"},
           {"library = '('", "p.toml:1: \"(\" is no regular expression"},
           {"\n[[route]]\nname = 'pigeon:a'", "p.toml:3: 'name' must be"},
           {"\n[[route]]\nname = 'tcp:a'", "p.toml:2: 'report' must"},
           {"[[setting]]\nenv = ['A={}']\nbytes = [0, 8]", "p.toml:3: 'bytes' must"},
           {"[[setting]]\nenv = ['A={}']\nvalues = ['/a/path']", "p.toml:3: 'values' may hold only"},
           {"[[setting]]\nenv = ['A=1']", "p.toml:2: 'env' must end with"},
           {"[[setting]]\nenv = ['A={}']\nnot_for = ['Blue']", "p.toml:3: \"Blue\" is not a trait"}}) {
    EXPECT_THAT([&] { ProfileOf(text); }, testing::ThrowsMessage<InputError>(HasSubstr(error)));
  }
}

TEST(Profiles, HowAFileWasSavedMakesNoDifference) {
  EXPECT_EQ(ProfileOf("\xEF\xBB\xBF\r\n[[route]]\r\n\tname = 'tcp:a'\r\nreport = ['x']").routes.at(0).name,
            "tcp:a");
}

TEST(Tuning, RoutesNeedTheLibrarysWordAndYieldToTheUser) {
  EXPECT_THAT(NamesOfRoutes(TuningWith().Routes("tcp")), ElementsAre("tcp:first", "tcp:second"));
  EXPECT_THAT(NamesOfRoutes(TuningWith({"SOME_way=second"}).Routes("tcp")),
              ElementsAre("tcp:second", "tcp:first"));
  EXPECT_THAT(TuningWith({}, "Other MPI").Routes("tcp"), IsEmpty());
}

TEST(Tuning, EveryReportedValueComesUpInOneRoundAndNoOther) {
  const Tuning tuning = TuningWith();
  std::set<std::string> drawn;
  for (int turn = 0; turn < 3; ++turn) {
    for (const Setting& setting : tuning.Draw("tcp:first", Theme::kPrograms, 7, turn).settings)
      drawn.insert(setting.text);
  }
  EXPECT_THAT(drawn, ElementsAre("SOME_bcast_algorithm=Tree", "SOME_bcast_algorithm=chain",
                                 "SOME_bcast_algorithm=ring", "SOME_scan_algorithm=linear"));
}

TEST(Tuning, SizesAreOftenTinyAndOddAndThenInForce) {
  const Tuning tuning = TuningWith();
  EXPECT_THAT(tuning.LimitsInForce({}), ElementsAre(4096, 64));
  int tiny_and_odd = 0;
  for (int turn = 0; turn < 100; ++turn) {
    const mpifuzz::Setup setup = tuning.Draw("", Theme::kDatatypes, 7, turn);
    const int64_t bytes = tuning.SmallestFragment(setup);
    EXPECT_TRUE(bytes >= 96 && bytes <= 4096) << bytes;
    EXPECT_THAT(tuning.LimitsInForce(setup), ElementsAre(bytes, 64));
    tiny_and_odd += bytes < 400 && bytes % 2 == 1 ? 1 : 0;
  }
  EXPECT_GE(tiny_and_odd, 10);
}

TEST(Tuning, TheUsersVariablesStay) {
  const Tuning tuning = TuningWith({"SOME_eager=200"});
  EXPECT_THAT(tuning.Draw("", Theme::kDatatypes, 7, 0).settings, IsEmpty());
  EXPECT_THAT(tuning.LimitsInForce({}), ElementsAre(200, 64));
}

TEST(Tuning, ACaseSetsOnlyWhatAProfileKnows) {
  const Tuning tuning = TuningWith();
  const Setting adopted = tuning.Adopt({"some_BCAST_algorithm=tree"}).value();
  EXPECT_EQ(adopted, (Setting{"SOME_bcast_algorithm=Tree", SettingKind::kAlgorithm}));
  EXPECT_THAT(tuning.Excluded({"", {adopted}}), ElementsAre(TraitsNamed("op=user_ordered", "")));
  for (const char* text : {"LD_PRELOAD=evil.so", "LD_PRELOAD=evil.so SOME_eager=100",
                           "SOME_bcast_algorithm=none", "SOME_eager=8"})
    EXPECT_FALSE(tuning.Adopt({text})) << text;
}

TEST(DropSettings, KeepsWhatIsNeededInFewLaunches) {
  Case c;
  c.setup.route = "tcp:a";
  for (int i = 0; i < 64; ++i) c.setup.settings.push_back({"A" + std::to_string(i) + "=1"});
  for (const mpifuzz::Setup& needed :
       std::vector<mpifuzz::Setup>{{}, {"tcp:a", {}}, {"", {{"A41=1"}}}, {"tcp:a", {{"A3=1"}, {"A60=1"}}}}) {
    size_t launches = 0;
    const auto fails = [&](const Case& candidate) {
      return ++launches > 0 && candidate.setup.Includes(needed);
    };
    EXPECT_EQ(DropSettings(c, fails).setup, needed);
    EXPECT_LE(launches, 2 + 12 * needed.settings.size());
  }
}

// The channel, if the gate is still open.
std::optional<Channel> Call(const Ticket& ticket, const Secret& password) {
  Channel channel(socket(AF_INET, SOCK_STREAM, 0));
  Secret greeting{};
  if (connect(channel.socket(), reinterpret_cast<const sockaddr*>(ticket.addresses.data()),
              sizeof(sockaddr_in)) != 0 ||
      recv(channel.socket(), greeting.data(), greeting.size(), MSG_WAITALL) <= 0)
    return std::nullopt;
  EXPECT_EQ(greeting, ticket.greeting);
  send(channel.socket(), password.data(), password.size(), 0);
  return channel;
}

TEST(Gate, AdmitsOnlyTheTicketAndThenCloses) {
  Gate gate(1, false, "hello");
  EXPECT_EQ(std::filesystem::status(gate.ticket_path().parent_path()).permissions(),
            std::filesystem::perms::owner_all);
  Ticket ticket{};
  std::ifstream(gate.ticket_path()).read(reinterpret_cast<char*>(&ticket), sizeof ticket);
  EXPECT_FALSE(Call(ticket, ticket.greeting).value().Receive());
  EXPECT_THAT(gate.TakeAdmitted(), IsEmpty());
  EXPECT_EQ(Call(ticket, ticket.password).value().Receive().value().body, "hello");
  EXPECT_FALSE(Call(ticket, ticket.password));
  EXPECT_EQ(gate.TakeAdmitted().size(), 1U);
}

}  // namespace
}  // namespace mpifuzz
