#pragma once

#include <sys/types.h>
#include <sys/wait.h>

#include <chrono>
#include <optional>
#include <vector>

namespace mpifuzz {

struct ProcessState {
  char state;  // As ps shows it: R, S, D, T, Z...
  pid_t parent;
  std::chrono::milliseconds cpu;
  long resident_bytes;
};

// Nothing if there is no such process.
std::optional<ProcessState> StateOfProcess(pid_t pid);

bool IsDead(pid_t pid);

// 128 + N stands for signal N.
inline int ShellStatus(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

// The ids of its threads, for which StateOfProcess works too.
std::vector<pid_t> ThreadsOf(pid_t pid);

}  // namespace mpifuzz
