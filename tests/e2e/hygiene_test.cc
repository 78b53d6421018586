// However a run ends, nothing of it stays behind; and while it runs, nothing listens to the network.
#include <algorithm>
#include <csignal>
#include <iterator>
#include <set>
#include <sstream>

#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Strings Words(const std::string& line) {
  std::istringstream in(line);
  return {std::istream_iterator<std::string>(in), {}};
}

// Processes come and go while /proc is read, so errors mean nothing.
std::vector<fs::path> EntriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

Strings OpenFilesOf(const fs::path& process) {
  Strings files;
  std::error_code error;
  for (const fs::path& link : EntriesOf(process / "fd")) files.push_back(fs::read_symlink(link, error));
  return files;
}

// /proc/net spells an address as 32-bit words in the machine's byte order, taken here to be little-endian.
bool IsLoopback(const std::string& local) {
  const std::string address = local.substr(0, local.find(':'));
  const bool v4 = address.size() == 8 || address.starts_with("0000000000000000FFFF0000");
  return v4 ? address.ends_with("7F") : address == "00000000000000000000000001000000";
}

// Other runs may share the machine. This one's processes are those that inherited its marker.
class Hygiene : public EndToEnd {
 protected:
  void SetUp() override {
    EndToEnd::SetUp();
    fs::create_directory("tmp");
    marker_ = "HYGIENE_TEST=" + fs::current_path().string();
  }

  void TearDown() override {
    for (const fs::path& process : Processes()) kill(std::stoi(process.filename()), SIGKILL);
    std::error_code error;
    for (const std::string& folder : scratch_folders_) fs::remove_all(folder, error);
  }

  Process Start(const Strings& command) const {
    return Process(command, {marker_, "TMPDIR=" + fs::absolute("tmp").string()});
  }

  // Their folders in /proc.
  std::vector<fs::path> Processes() const {
    std::vector<fs::path> processes = EntriesOf("/proc");
    std::erase_if(processes, [&](const fs::path& process) {
      return !ReadFile(process / "environ").contains(marker_ + '\0');
    });
    return processes;
  }

  // Notes the scratch folders and the shared memory that the processes have now.
  void NoteFiles() {
    const std::string scratch = "MPIFUZZ_SCRATCH=", shared = "/dev/shm/";
    for (const fs::path& process : Processes()) {
      std::istringstream environment(ReadFile(process / "environ"));
      for (std::string setting; std::getline(environment, setting, '\0');) {
        if (setting.starts_with(scratch)) scratch_folders_.insert(setting.substr(scratch.size()));
        // Hydra writes one to /tmp for each launch.
        if (setting.starts_with("HWLOC_XMLFILE=/tmp/hydra"))
          shared_files_.insert(setting.substr(setting.find('/')));
      }
      for (const std::string& file : OpenFilesOf(process) + Words(ReadFile(process / "maps"))) {
        // A run opens the folders of all others for a moment, to see whether they are abandoned.
        const bool is_scratch = fs::path(file).filename().string().starts_with("mpifuzz-scratch.");
        if (file.starts_with(shared) && !is_scratch) shared_files_.insert(file);
      }
    }
  }

  Strings Leftovers() const {
    Strings left;
    for (const fs::path& process : Processes()) left.push_back(ReadFile(process / "cmdline"));
    for (const fs::path& file : EntriesOf("tmp")) left.push_back(file);
    for (const std::set<std::string>& files : {scratch_folders_, shared_files_})
      std::ranges::copy_if(files, std::back_inserter(left),
                           [](const auto& file) { return fs::exists(file); });
    return left;
  }

  void ExpectNothingLeft() const {
    EXPECT_THAT(scratch_folders_, Not(IsEmpty())) << "the run's files were not seen";
    EXPECT_TRUE(Eventually([&] { return Leftovers().empty(); }, std::chrono::seconds(15)))
        << testing::PrintToString(Leftovers());
  }

  // The local addresses of the processes' listening TCP sockets and bound UDP ones.
  Strings Listeners() const {
    constexpr int kLocal = 1, kState = 3, kInode = 9;
    Strings open, listeners;
    for (const fs::path& process : Processes()) open = open + OpenFilesOf(process);
    for (const std::string table : {"tcp", "tcp6", "udp", "udp6"}) {
      for (const std::string& line : Lines(ReadFile("/proc/net/" + table))) {
        const Strings row = Words(line);
        const bool listens = row.size() > kInode && row[kState] == (table.starts_with("tcp") ? "0A" : "07");
        if (listens && std::ranges::contains(open, "socket:[" + row[kInode] + "]"))
          listeners.push_back(row[kLocal]);
      }
    }
    return listeners;
  }

  // Whether the run got as far as a finding.
  bool WatchUntilFinding(Process& run) {
    const auto found = [] { return !FindingsIn("out").empty(); };
    const auto over = [&] {
      NoteFiles();
      return found() || !run.Running();
    };
    return Eventually(over) && found();
  }

 private:
  std::string marker_;
  std::set<std::string> scratch_folders_, shared_files_;
};

Strings LongRun() {
  return OnLibrary("fuzz", {"--out", "out", "--seed", "1", "--time", "1h"}) + Only("pack,send,vector") +
         Planting("gap_write");
}

TEST_F(Hygiene, AnInterruptKeepsTheResults) {
  Process run = Start(LongRun());
  ASSERT_TRUE(WatchUntilFinding(run)) << run.Wait().err;
  run.Signal(SIGINT);
  const Result result = run.Wait();
  EXPECT_TRUE(Exits(1, result));
  const fs::path finding = FindingsIn("out").at(0);
  EXPECT_THAT(result.out, HasSubstr(finding.string()));
  for (const char* file : {"input.case", "repro.c", "report.md", "finding.json"})
    EXPECT_THAT(ReadFile(finding / file), Not(IsEmpty())) << file;
  EXPECT_THAT(ReadFile("out/stats.json"), testing::ContainsRegex("\"cases\": *[1-9]"));
  ExpectNothingLeft();
}

TEST_F(Hygiene, AKillLeavesOnlyTheResults) {
  Process run = Start(LongRun());
  ASSERT_TRUE(WatchUntilFinding(run)) << run.Wait().err;
  run.Signal(SIGKILL);
  EXPECT_TRUE(Exits(128 + SIGKILL, run.Wait()));
  ExpectNothingLeft();
  EXPECT_THAT(ReadFile(FindingsIn("out").at(0) / "finding.json"), HasSubstr("violation"));
}

TEST_F(Hygiene, AKillOfARunThroughAgentsOverTcpLeavesNothingAndNothingListened) {
  Process run = Start(LongRun() + Strings{"--hosts", "localhost", "--transport", "tcp", "--ranks", "2"});
  ASSERT_TRUE(Eventually([&] {
    NoteFiles();
    EXPECT_THAT(Listeners(), testing::Each(testing::Truly(IsLoopback)));
    return fs::exists("out/stats.json") || !run.Running();
  }));
  run.Signal(SIGKILL);
  EXPECT_TRUE(Exits(128 + SIGKILL, run.Wait()));
  ExpectNothingLeft();
}

TEST_F(Hygiene, AKillOfAnAflRunLeavesNoSystemVMemory) {
  Process run = Start(LongRun() + Strings{"--engine", "afl", "--ranks", "1"});
  ASSERT_TRUE(WatchUntilFinding(run)) << run.Wait().err;
  Strings pids;
  for (const fs::path& process : Processes()) pids.push_back(process.filename());
  const auto segments = [&] {
    constexpr int kCreator = 4;
    return std::ranges::count_if(Lines(ReadFile("/proc/sysvipc/shm")), [&](const std::string& line) {
      return std::ranges::contains(pids, Words(line).at(kCreator));
    });
  };
  EXPECT_GT(segments(), 0) << "afl-fuzz's memory was not seen";
  run.Signal(SIGKILL);
  ExpectNothingLeft();
  EXPECT_EQ(segments(), 0);
}

TEST_F(Hygiene, AKillDuringAHangOfTwoRanksLeavesNothing) {
  WriteFile("hang.case",
            "mpifuzz-case 1\n"
            "ranks 2\n"
            "column = vector count=2 blocklength=1 stride=2 type=MPI_INT\n"
            "send from=column into=column receiver=1\n"
            "send from=column into=column sender=1\n"
            "end\n");
  Process run =
      Start(OnLibrary("replay", {"hang.case", "--env", "HANG_LOG=" + fs::absolute("log").string()}) +
            Planting("hang"));
  ASSERT_TRUE(Eventually([&] { return fs::exists("log") || !run.Running(); }));
  NoteFiles();
  EXPECT_GE(Processes().size(), 4U) << "mpifuzz, a launcher and two ranks";
  run.Signal(SIGKILL);
  EXPECT_TRUE(Exits(128 + SIGKILL, run.Wait()));
  ExpectNothingLeft();
}

TEST_F(Hygiene, NothingListensBeyondLoopback) {
  Process run = Start(LongRun() + Strings{"--ranks", "2"});
  std::set<std::string> listeners;
  // By the first finding, it has launched ranks to search and to minimize, and a reproducer.
  ASSERT_TRUE(Eventually([&] {
    for (const std::string& listener : Listeners()) listeners.insert(listener);
    return !FindingsIn("out").empty() || !run.Running();
  }));
  run.Signal(SIGINT);
  EXPECT_TRUE(Exits(1, run.Wait()));
  EXPECT_THAT(listeners, Not(IsEmpty())) << "every launcher listens, so the test is blind";
  EXPECT_THAT(listeners, testing::Each(testing::Truly(IsLoopback)));
}

}  // namespace
}  // namespace mpifuzz::e2e
