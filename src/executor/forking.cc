#include "src/executor/forking.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "src/executor/shared_pages.h"

namespace mpifuzz {
namespace {

std::span<RankState> forked_ranks;

pid_t WorkerOf(pid_t pid) {
  for (const RankState& state : forked_ranks) {
    if (state.parent == pid) return state.pid;
  }
  return pid;
}

// A library that gives up tells the launcher, which would end the parent too.
void CutOffLauncher() {
  const char* const socket = std::getenv("PMI_FD");
  if (socket == nullptr) return;
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(nothing, static_cast<int>(std::strtol(socket, nullptr, 10)));
  close(nothing);
}

}  // namespace

int ForkWorkers(Control& control, int rank, int ranks) {
  RankState& state = control.ranks[rank];
  state.parent = getpid();
  forked_ranks = std::span(control.ranks).first(ranks);
  while (std::ranges::any_of(forked_ranks, [](const RankState& other) { return other.parent == 0; }))
    usleep(500);
  // No child calls the library before all are there. It is static so that none spends time on freeing it.
  static const SharedPages kAfterInit(&control);
  for (int earlier = 0;; ++earlier) {
    const pid_t worker = fork();
    if (worker < 0) _exit(EXIT_FAILURE);
    if (worker == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      CutOffLauncher();
      return earlier;
    }
    while (sem_wait(&state.renew) != 0) {
    }
    waitpid(worker, nullptr, 0);
    kAfterInit.Restore();
  }
}

}  // namespace mpifuzz

// These stand in for libc's, with which ranks copy long messages straight from one to the other.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] ssize_t process_vm_readv(pid_t pid, const iovec* local,
                                                                   unsigned long local_count,
                                                                   const iovec* remote,
                                                                   unsigned long remote_count,
                                                                   unsigned long flags) noexcept {
  return syscall(SYS_process_vm_readv, mpifuzz::WorkerOf(pid), local, local_count, remote, remote_count,
                 flags);
}

extern "C" [[gnu::visibility("default")]] ssize_t process_vm_writev(pid_t pid, const iovec* local,
                                                                    unsigned long local_count,
                                                                    const iovec* remote,
                                                                    unsigned long remote_count,
                                                                    unsigned long flags) noexcept {
  return syscall(SYS_process_vm_writev, mpifuzz::WorkerOf(pid), local, local_count, remote, remote_count,
                 flags);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
