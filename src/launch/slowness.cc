#include "src/launch/slowness.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <array>
#include <cstring>

namespace mpifuzz {
namespace {

// Timing a sample of work would take a busy machine for a slow one.
bool IsEmulatedByQemu() {
  std::array<unsigned, 4> words{};
#ifdef __x86_64__
  constexpr unsigned kLeafOfHypervisor = 0x40000000;
  __cpuid(kLeafOfHypervisor, words[0], words[1], words[2], words[3]);
#endif
  return std::memcmp(&words[1], "TCGTCGTCGTCG", 3 * sizeof words[0]) == 0;
}

}  // namespace

int MachineSlowness() {
  static const int kSlowness = IsEmulatedByQemu() ? 5 : 1;
  return kSlowness;
}

}  // namespace mpifuzz
