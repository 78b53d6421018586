#include "src/launch/cores.h"

#include <algorithm>
#include <fstream>

#include "src/launch/control_groups.h"
#include "src/launch/slowness.h"
#include "src/launch/slurm.h"

namespace mpifuzz {
namespace {

std::vector<int> AllowedCores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

}  // namespace

int GrantedCores() {
  int64_t cores = std::ssize(AllowedCores());
  for (const std::filesystem::path& group : ControlGroups("cpu")) {
    int64_t quota = 0, period = 0;
    const bool limited = std::ifstream(group / "cpu.max") >> quota >> period ||
                         (std::ifstream(group / "cpu.cfs_quota_us") >> quota &&
                          std::ifstream(group / "cpu.cfs_period_us") >> period);
    if (limited && quota > 0 && period > 0) cores = std::min(cores, quota / period);
  }
  if (const auto allocation = Allocation::Current(); allocation && allocation->cores)
    cores = std::min<int64_t>(cores, *allocation->cores);
  return std::max(static_cast<int>(cores), 1);
}

Cores::Cores(int searches) : all_(AllowedCores()), searches_(searches) {
  constexpr int kUsualRanksOfOne = 5;
  const auto count = static_cast<int>(all_.size());
  taken_in_turns_ = MachineSlowness() > 1 && count < 2 * (searches + 1);
  if (!taken_in_turns_ && count >= 2 && count < kUsualRanksOfOne * (searches + 1))
    of_triage_ = std::max(count / (searches + 1), 1);
}

cpu_set_t Cores::Range(int first, int end) const {
  cpu_set_t cores{};
  for (int i = first; i < end; ++i) CPU_SET(all_[i], &cores);
  return cores;
}

cpu_set_t Cores::ForSearch(int search, bool with_those_of_triage) const {
  int count = static_cast<int>(all_.size());
  if (of_triage_ == 0) return Range(0, count);
  // Two searches on one core would lose more than one does beside triage.
  if (!with_those_of_triage && count - of_triage_ >= searches_) count -= of_triage_;
  const int first = search * count / searches_;
  return Range(first, std::max(first + 1, (search + 1) * count / searches_));
}

cpu_set_t Cores::ForTriage() const {
  const auto count = static_cast<int>(all_.size());
  return Range(of_triage_ == 0 ? 0 : count - of_triage_, count);
}

}  // namespace mpifuzz
