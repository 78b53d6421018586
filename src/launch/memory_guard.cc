// Part of the preloaded library: stops a rank that takes too much memory. A resource limit would not do,
// since sanitizers and networks reserve terabytes that they never touch.
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <string_view>

#include "src/launch/ticking.h"
#include "src/wire/confine_protocol.h"

namespace {

std::atomic<long> ceiling_bytes;
long granted_bytes;

long PrivateBytes() {
  std::array<char, 128> text{};
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  const bool known = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  char* next = text.data();
  std::array<long, 3> pages{};  // All, resident, and resident but shared.
  for (long& count : pages) count = std::strtol(next, &next, 10);
  return known ? (pages[1] - pages[2]) * getpagesize() : 0;
}

void Weigh(int /*signal*/) {
  constexpr std::string_view kWords = "mpifuzz stopped this rank at its limit of memory\n";
  const int saved_errno = errno;
  if (PrivateBytes() > ceiling_bytes) {
    [[maybe_unused]] const ssize_t ignored = write(STDERR_FILENO, kWords.data(), kWords.size());
    raise(mpifuzz::kOutOfMemorySignal);
  }
  errno = saved_errno;
}

void StartWeighing() {
  // Of processor time, in which memory grows by some 100 MB at most.
  constexpr long kPeriodNs = 25'000'000;
  mpifuzz::StartTicking(CLOCK_PROCESS_CPUTIME_ID, kPeriodNs, SIGRTMIN + 7, Weigh);
}

__attribute__((constructor)) void GuardMemoryIfAsked() {
  const char* const granted = std::getenv(mpifuzz::kMemoryVariable);
  if (granted == nullptr) return;
  granted_bytes = std::strtol(granted, nullptr, 10);
  ceiling_bytes = mpifuzz::kFreeMemoryBytes + granted_bytes;
  // If the kernel must kill, it is to take a rank and spare the driver.
  const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  [[maybe_unused]] const ssize_t ignored = write(score, "1000", 4);
  close(score);
  StartWeighing();
  // A child inherits no timers.
  pthread_atfork(nullptr, nullptr, StartWeighing);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void mpifuzz_need_memory(long bytes) {
  static long base_bytes = -1, most_bytes = 0;
  if (base_bytes < 0) base_bytes = PrivateBytes();
  most_bytes = std::max(most_bytes, std::min(bytes, granted_bytes));
  ceiling_bytes = base_bytes + mpifuzz::kFreeMemoryBytes + most_bytes;
}
