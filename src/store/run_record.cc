#include "src/store/run_record.h"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>

#include "src/model/unique_name.h"

namespace mpifuzz {
namespace {

const std::string& ThisMachine() {
  static const std::string kMachine = [] {
    std::string boot;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
    std::error_code unknown;
    return boot + " " + std::filesystem::read_symlink("/proc/self/ns/pid", unknown).string();
  }();
  return kMachine;
}

bool IsGone(int pid) {
  if (pid <= 0 || (kill(pid, 0) != 0 && errno == ESRCH)) return true;
  // One that nobody has waited for has no memory.
  int64_t pages = 0;
  return std::ifstream(fmt::format("/proc/{}/statm", pid)) >> pages && pages == 0;
}

}  // namespace

RunState StateOf(const RunRecord& run) {
  // For clocks that differ, and for what NFS caches.
  constexpr double kGraceS = 90;
  if (run.ended) return RunState::kEnded;
  const bool is_late = SecondsSince1970() > run.next_save_at + kGraceS;
  return is_late || (run.machine == ThisMachine() && IsGone(run.pid)) ? RunState::kLost : RunState::kAlive;
}

RunRecord NewRunRecord(const std::string& worker) {
  utsname system{};
  uname(&system);
  return {.name = fmt::format("{}.{}", worker, UniqueName()),
          .host = system.nodename,
          .machine = ThisMachine(),
          .pid = getpid(),
          .started_at = SecondsSince1970()};
}

double SecondsSince1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

bool IsWorkerName(std::string_view name) {
  return !name.empty() && name.size() <= 100 &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '_'; });
}

}  // namespace mpifuzz
