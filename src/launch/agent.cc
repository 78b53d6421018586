// agent TICKET SCRATCH COMMAND...
// What a launcher starts for each rank on other hosts. It becomes the command, and leaves a second process
// beside it, which stays in touch with the driver. That one is out of the launcher's sight, so it can tell
// how the rank died. When the driver is gone, so are both, and their files.
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <thread>

#include "src/case/errors.h"
#include "src/launch/process_state.h"
#include "src/launch/rank_relay.h"
#include "src/launch/scratch.h"
#include "src/launch/ticket.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kCallTime{30};

Channel CallDriver(const char* ticket_path) {
  Ticket ticket{};
  if (!std::ifstream(ticket_path).read(reinterpret_cast<char*>(&ticket), sizeof ticket))
    throw SetupError(std::string("cannot read ") + ticket_path + "; every host must see mpifuzz's cache");
  std::vector<pollfd> calls;
  for (const sockaddr_in& address : ticket.addresses) {
    if (address.sin_family != AF_INET) continue;
    const int call = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), whole = sizeof(Secret);
    setsockopt(call, SOL_SOCKET, SO_RCVLOWAT, &whole, sizeof whole);
    [[maybe_unused]] const int pending =
        connect(call, reinterpret_cast<const sockaddr*>(&address), sizeof address);
    calls.push_back({call, POLLIN, 0});
  }
  for (const auto until = Clock::now() + kCallTime; !calls.empty() && Clock::now() < until;) {
    poll(calls.data(), calls.size(), 1000);
    const auto answered = std::ranges::find_if(calls, [](const pollfd& call) { return call.revents != 0; });
    if (answered == calls.end()) continue;
    Channel channel(answered->fd);
    calls.erase(answered);
    Secret greeting{};
    recv(channel.socket(), greeting.data(), greeting.size(), MSG_DONTWAIT);
    if (greeting != ticket.greeting) continue;
    const int any = 1;
    setsockopt(channel.socket(), SOL_SOCKET, SO_RCVLOWAT, &any, sizeof any);
    send(channel.socket(), ticket.password.data(), ticket.password.size(), MSG_NOSIGNAL);
    for (const pollfd& other : calls) close(other.fd);
    return channel;
  }
  throw SetupError("cannot connect to the machine that runs mpifuzz; is a firewall in the way?");
}

// A launcher waits for its pipes to close.
void CloseInheritedFiles(int kept) {
  std::vector<int> files;
  for (const auto& entry : fs::directory_iterator("/proc/self/fd"))
    files.push_back(std::stoi(entry.path().filename()));
  const int nothing = open("/dev/null", O_RDWR);
  for (const int file : files) {
    if (file <= STDOUT_FILENO) dup2(nothing, file);
    if (file > STDERR_FILENO && file != kept && file != nothing) close(file);
  }
}

// The rank dies when `lifeline` closes.
int Accompany(pid_t rank, int lifeline, const char* ticket_path, const char* scratch) {
  setsid();
  CloseInheritedFiles(lifeline);
  std::signal(SIGPIPE, SIG_IGN);
  std::optional<Scratch> own;
  try {
    const Channel driver = CallDriver(ticket_path);
    RemoveAbandonedScratch(fs::path(scratch).parent_path());
    own.emplace(scratch);
    RankRelay relay(driver, rank);
    const std::string path = relay.ControlPath();
    dup2(STDOUT_FILENO, STDERR_FILENO);
    if (write(lifeline, path.data(), path.size()) > 0) relay.Run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "mpifuzz's agent: %s\n", error.what());
  }
  close(lifeline);
  for (int waits = 0; waits < 500 && !IsDead(rank); ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  if (own) own->RemoveIfLast();
  return 0;
}

// When a task ends, Slurm kills all that it has started. So the task outstays the rank and its companion.
int OutstayChildren(pid_t rank) {
  CloseInheritedFiles(-1);
  int of_rank = 0;
  for (int status = 0, ended = 0; (ended = wait(&status)) > 0;) of_rank = ended == rank ? status : of_rank;
  return ShellStatus(of_rank);
}

int Become(char** command, int lifeline) {
  std::array<char, PATH_MAX> control_path{};
  if (read(lifeline, control_path.data(), control_path.size() - 1) <= 0) return 1;
  fcntl(lifeline, F_SETOWN, getpid());
  fcntl(lifeline, F_SETSIG, SIGKILL);
  fcntl(lifeline, F_SETFL, O_ASYNC);
  if (pollfd ended{lifeline, POLLIN, 0}; poll(&ended, 1, 0) > 0) return 1;
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  for (char** word = command; *word != nullptr; ++word) {
    if (std::string_view(*word) == kControlArgument) *word = control_path.data();
  }
  execv(command[0], command);
  std::perror(command[0]);
  return 127;
}

}  // namespace
}  // namespace mpifuzz

int main(int argc, char** argv) {
  std::array<int, 2> ends{};
  if (argc < 4) return 2;
  if (std::getenv("SLURM_STEP_ID") != nullptr) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (const pid_t child = fork(); child > 0) return mpifuzz::OutstayChildren(child);
  }
  if (pipe(ends.data()) != 0) return 2;
  const pid_t rank = getpid();
  if (fork() == 0) return mpifuzz::Accompany(rank, ends[1], argv[1], argv[2]);
  close(ends[1]);
  return mpifuzz::Become(argv + 3, ends[0]);
}
