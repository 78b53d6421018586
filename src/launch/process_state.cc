#include "src/launch/process_state.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string>

namespace mpifuzz {

std::optional<ProcessState> StateOfProcess(pid_t pid) {
  const int file = open(("/proc/" + std::to_string(pid) + "/stat").c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::array<char, 512> text{};
  const bool was_read = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  // The command's name, in parentheses, may hold anything; see proc(5) for the fields after it.
  const char* const fields = std::strrchr(text.data(), ')');
  ProcessState process{};
  long user_ticks = 0, system_ticks = 0, resident_pages = 0;
  if (!was_read || fields == nullptr ||
      std::sscanf(fields,
                  ") %c %d %*d %*d %*d %*d %*u %*u %*u %*u %*u %ld %ld %*d %*d %*d %*d %*d %*d %*u %*u %ld",
                  &process.state, &process.parent, &user_ticks, &system_ticks, &resident_pages) != 5) {
    return std::nullopt;
  }
  process.cpu = std::chrono::milliseconds((user_ticks + system_ticks) * 1000 / sysconf(_SC_CLK_TCK));
  process.resident_bytes = resident_pages * sysconf(_SC_PAGESIZE);
  return process;
}

bool IsDead(pid_t pid) {
  const std::optional<ProcessState> process = StateOfProcess(pid);
  return !process || process->state == 'Z';
}

std::vector<pid_t> ThreadsOf(pid_t pid) {
  std::vector<pid_t> threads;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc/" + std::to_string(pid) + "/task", error), end;
       entry != end; entry.increment(error)) {
    threads.push_back(std::stoi(entry->path().filename()));
  }
  return threads;
}

}  // namespace mpifuzz
