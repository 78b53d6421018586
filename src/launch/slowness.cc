#include "src/launch/slowness.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <string>

namespace mpifuzz {
namespace {

int64_t ThreadCpuNs() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// What a library does: it allocates, follows pointers and now and then calls the kernel.
int64_t TimeOfSampleNs() {
  const int64_t start = ThreadCpuNs();
  std::map<std::string, int> counts;
  for (int i = 0; i < 2000; ++i) counts[std::to_string(i * 7919 % 701)] += i % 8 == 0 ? getppid() : 1;
  return ThreadCpuNs() - start;
}

}  // namespace

int MachineSlowness() {
  // Three times what a server of 2020 takes.
  constexpr int64_t kSlowestUsualNs = 900'000, kMost = 30;
  static const auto kSlowness = static_cast<int>(std::clamp<int64_t>(
      std::min({TimeOfSampleNs(), TimeOfSampleNs(), TimeOfSampleNs()}) / kSlowestUsualNs, 1, kMost));
  return kSlowness;
}

}  // namespace mpifuzz
