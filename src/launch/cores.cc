#include "src/launch/cores.h"

#include <algorithm>

#include "src/launch/slowness.h"

namespace mpifuzz {

Cores::Cores(int searches) {
  constexpr int kUsualRanksOfOne = 5;
  sched_getaffinity(0, sizeof all_, &all_);
  for_search_ = for_triage_ = all_;
  const int count = CPU_COUNT(&all_);
  taken_in_turns_ = MachineSlowness() > 1 && count < 2 * (searches + 1);
  if (taken_in_turns_ || count < 2 || count >= kUsualRanksOfOne * (searches + 1)) return;
  for (int core = 0, left = count - std::max(count / (searches + 1), 1); core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &all_)) CPU_CLR(core, left-- > 0 ? &for_triage_ : &for_search_);
  }
}

}  // namespace mpifuzz
