// keeper DIRECTORY [COMMAND...]
// Makes the directory, and runs the command until it ends or standard input closes, as it does when mpifuzz
// dies in any way. Then it kills every descendant and removes the directory. Exits with the command's status,
// or 128 + its signal.
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "src/launch/process_state.h"
#include "src/launch/scratch.h"
#include "src/wire/confine_protocol.h"

namespace {

namespace fs = std::filesystem;

pid_t Start(char** command) {
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  execvp(command[0], command);
  std::fprintf(stderr, "cannot run %s: %s\n", command[0], std::strerror(errno));
  _exit(127);
}

int WaitForEnd(pid_t child, int signals) {
  for (;;) {
    std::array<pollfd, 2> watched = {{{STDIN_FILENO, POLLIN, 0}, {signals, POLLIN, 0}}};
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    signalfd_siginfo info{};
    if (watched[0].revents != 0 || read(signals, &info, sizeof info) < 0 || info.ssi_signo != SIGCHLD) {
      return 128 + SIGKILL;
    }
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == child) return mpifuzz::ShellStatus(status);
    }
  }
}

// Whichever of the launcher and mpifuzz has ended, the other gets a moment to follow. The launcher tidies
// other hosts in it, and mpifuzz hears from the agents how their ranks died.
void Linger(pid_t child) {
  for (int waits = 0; waits < 200; ++waits) {
    pollfd lifeline{STDIN_FILENO, POLLIN, 0};
    if (waitpid(child, nullptr, WNOHANG) != 0 && poll(&lifeline, 1, 0) > 0) return;
    usleep(2000);
  }
}

void KillChildren() {
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
    const auto pid = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    const auto state = pid > 0 ? mpifuzz::StateOfProcess(pid) : std::nullopt;
    if (state && state->parent == getpid()) kill(pid, SIGKILL);
  }
}

// Orphans come to this process, so killing its children until there are none reaches them all. Looking for
// them is slow, and most die with their parents anyway.
void KillDescendants(pid_t child) {
  if (child > 0 && waitpid(child, nullptr, WNOHANG) == 0) kill(child, SIGKILL);
  sigset_t deaths;
  sigemptyset(&deaths);
  sigaddset(&deaths, SIGCHLD);
  constexpr timespec kPatience{0, 15'000'000};
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended == 0 && sigtimedwait(&deaths, nullptr, &kPatience) < 0) KillChildren();
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) return 2;
  // Out of the way of a Ctrl-C, and of a kill of mpifuzz's whole group.
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  // Open MPI's launcher closes every descriptor up to this limit, one by one, for each rank.
  constexpr rlim_t kMostFiles = 8192;
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::min(files.rlim_cur, kMostFiles);
    setrlimit(RLIMIT_NOFILE, &files);
  }
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&handled, signal);
  sigprocmask(SIG_SETMASK, &handled, nullptr);
  const int signals = signalfd(-1, &handled, SFD_CLOEXEC);

  const mpifuzz::Scratch scratch(argv[1]);
  std::optional<mpifuzz::Scratch> second;
  if (const char* const parent = std::getenv(mpifuzz::kSecondParentVariable))
    second.emplace(parent / fs::path(argv[1]).filename());
  const pid_t child = argc > 2 ? Start(argv + 2) : -1;
  const int status = WaitForEnd(child, signals);
  if (std::getenv(mpifuzz::kLingerVariable) != nullptr) Linger(child);
  KillDescendants(child);
  scratch.Remove();
  if (second) second->Remove();
  return status;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 127;
}
