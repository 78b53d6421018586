#include "src/campaign/runner.h"

#include <fmt/format.h>

#include "src/reduce/draft.h"

namespace mpifuzz {

Case KnownGoodCase(int ranks) {
  return ParseCase(fmt::format("mpifuzz-case 1\n"
                               "ranks {}\n"
                               "column = vector count=4 blocklength=1 stride=4 type=MPI_INT\n"

                               "send from=4*MPI_INT into=column receiver={}\n"
                               "pack from=column into=4*MPI_INT\n"
                               "extent type=column\n"
                               "end\n",
                               ranks, ranks - 1),
                   "the known-good case");
}

std::optional<FailedCase> Runner::Run(const Case& c, Seconds hang_limit, bool survive_faults) {
  deadline_.ThrowIfPassed();
  const int64_t bytes = LargestSide(c);
  // A call on very many blocks or bytes may take long, and be right.
  const int64_t patience = 1 + LengthOf(c) / 20'000 + bytes / (4 << 20);
  std::optional<Failure> failure = World(c.ranks).Run(c, hang_limit * patience, survive_faults);
  if (failure && failure->op < 0) {
    // It came before this case's first call, so an earlier case did the damage.
    Restart(c.ranks);
    failure = World(c.ranks).Run(c, hang_limit * patience, survive_faults);
  }
  effort_ += kEffortOfSingleRun + LengthOf(c) + bytes / 100;
  if (!failure) return std::nullopt;
  if (failure->fatal)
    effort_ += kEffortOfLaunch + (failure->kind == Failure::kHang ? EffortOf(hang_limit) : 0);
  if (failure->kind == Failure::kCrash && !failure->fatal) CheckSurvivor();
  return FailedCase(c, *failure);
}

// A fault may have left a lock held or a receive posted, which would fail every later case.
void Runner::CheckSurvivor() {
  thread_local const Case kKnownGood = KnownGoodCase(1);
  if (World(1).Run(kKnownGood, kMinimizeHangLimit)) Restart(1);
}

std::optional<FailedCase> Runner::RunIsolated(const Case& c) {
  std::optional<FailedCase> failed = Run(c, kConfirmHangLimit);
  if (failed) World(c.ranks).Stop();
  return failed;
}

void Runner::Restart(int ranks) {
  World(ranks).Stop();
  effort_ += kEffortOfLaunch;
}

void Runner::StopAll() {
  for (auto& [ranks, session] : sessions_) session.Stop();
}

Counters Runner::counters() const {
  Counters total;
  for (const auto& [ranks, session] : sessions_) total += session.counters();
  return total;
}

int64_t Runner::restarts() const {
  int64_t total = 0;
  for (const auto& [ranks, session] : sessions_) total += std::max<int64_t>(session.launches() - 1, 0);
  return total;
}

}  // namespace mpifuzz
