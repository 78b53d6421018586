// Preloaded into the launcher and its ranks, for what no launcher's settings give: listeners on loopback
// only, a record of shared-memory files, death with the parent, and turns on a core. Uses nothing but libc.
#include <dlfcn.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "src/launch/ticking.h"
#include "src/wire/confine_protocol.h"

namespace {

using Path = std::array<char, PATH_MAX>;
constexpr const char* kSharedMemory = "/dev/shm/";

template <class Function>
Function* Next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// Covers the case that the keeper is killed together with mpifuzz.
__attribute__((constructor)) void DieWithParent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

__attribute__((constructor)) void ShareCoresIfAsked() {
  const char* const slowness = std::getenv(mpifuzz::kShareCoresVariable);
  if (slowness == nullptr) return;
  const long turn_ns = 100'000 * std::strtol(slowness, nullptr, 10);
  mpifuzz::StartTicking(CLOCK_MONOTONIC, turn_ns, SIGRTMIN + 5, [](int /*signal*/) { sched_yield(); });
}

void NoteSegment(const char* path) {
  const char* const scratch = std::getenv(mpifuzz::kScratchVariable);
  // Hydra makes a file in /tmp whatever TMPDIR says.
  const auto is_in = [=](const char* folder) { return std::strncmp(path, folder, std::strlen(folder)) == 0; };
  if (scratch == nullptr || !(is_in(kSharedMemory) || is_in("/tmp/"))) return;
  const int saved_errno = errno;
  Path link{};
  std::snprintf(link.data(), link.size(), "%s/%s%s", scratch, mpifuzz::kSegmentNotePrefix,
                std::strrchr(path, '/') + 1);
  [[maybe_unused]] const int ignored = symlink(path, link.data());
  errno = saved_errno;
}

int BindToLoopback(int socket, const sockaddr* address, socklen_t length) {
  if (std::getenv(mpifuzz::kOtherHostsVariable) != nullptr)
    return Next<decltype(bind)>("bind")(socket, address, length);
  sockaddr_in v4{};
  sockaddr_in6 v6{};
  if (address != nullptr && address->sa_family == AF_INET && length >= sizeof v4) {
    std::memcpy(&v4, address, length = sizeof v4);
    if (v4.sin_addr.s_addr == INADDR_ANY) v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address = reinterpret_cast<const sockaddr*>(&v4);
  } else if (address != nullptr && address->sa_family == AF_INET6 && length >= sizeof v6) {
    std::memcpy(&v6, address, length = sizeof v6);
    if (IN6_IS_ADDR_UNSPECIFIED(&v6.sin6_addr)) v6.sin6_addr = in6addr_loopback;
    address = reinterpret_cast<const sockaddr*>(&v6);
  }
  return Next<decltype(bind)>("bind")(socket, address, length);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

int bind(int socket, const sockaddr* address, socklen_t length) noexcept {
  return BindToLoopback(socket, address, length);
}

// Listening on an unbound socket binds it to every interface.
int listen(int socket, int backlog) noexcept {
  sockaddr_in6 name{};  // The port is at the same place in both families.
  socklen_t length = sizeof name;
  auto* const address = reinterpret_cast<sockaddr*>(&name);
  if (getsockname(socket, address, &length) == 0 &&
      (name.sin6_family == AF_INET || name.sin6_family == AF_INET6) && name.sin6_port == 0) {
    BindToLoopback(socket, address, length);
  }
  return Next<decltype(listen)>("listen")(socket, backlog);
}

int shm_open(const char* name, int flags, mode_t mode) {
  Path path{};
  std::snprintf(path.data(), path.size(), "%s%s", kSharedMemory, name + std::strspn(name, "/"));
  // One that exists already is somebody else's.
  if ((flags & O_CREAT) != 0 && access(path.data(), F_OK) != 0) NoteSegment(path.data());
  return Next<decltype(shm_open)>("shm_open")(name, flags, mode);
}

// The C library keeps each in a file of its own.
sem_t* sem_open(const char* name, int flags, ...) noexcept {
  va_list rest;
  va_start(rest, flags);
  const bool creates = (flags & O_CREAT) != 0;
  const unsigned mode = creates ? va_arg(rest, unsigned) : 0, value = creates ? va_arg(rest, unsigned) : 0;
  va_end(rest);
  Path path{};
  std::snprintf(path.data(), path.size(), "%ssem.%s", kSharedMemory, name + std::strspn(name, "/"));
  if (creates && access(path.data(), F_OK) != 0) NoteSegment(path.data());
  return Next<decltype(sem_open)>("sem_open")(name, flags, mode, value);
}

// libfabric reads all the kernel's symbols twice, to learn whether its network cards can reach a GPU. That
// takes longer than the rest of MPI_Init.
FILE* fopen(const char* path, const char* mode) {
  const bool skipped = path != nullptr && std::strcmp(path, "/proc/kallsyms") == 0 &&
                       std::getenv(mpifuzz::kNoGpuVariable) != nullptr;
  return Next<decltype(fopen)>("fopen")(skipped ? "/dev/null" : path, mode);
}

int mkstemp(char* pattern) {
  const int file = Next<decltype(mkstemp)>("mkstemp")(pattern);
  if (file >= 0) NoteSegment(pattern);
  return file;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
