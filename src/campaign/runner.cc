#include "src/campaign/runner.h"

namespace mpifuzz {

std::optional<FailedCase> Runner::Run(const Case& c, Seconds hang_limit, bool survive_faults) {
  deadline_.ThrowIfPassed();
  const std::optional<Failure> failure = World(c.ranks).Run(c, hang_limit, survive_faults);
  effort_ += kEffortOfSingleRun;
  if (!failure) return std::nullopt;
  if (failure->fatal)
    effort_ += kEffortOfLaunch + (failure->kind == Failure::kHang ? EffortOf(hang_limit) : 0);
  return FailedCase(c, *failure);
}

std::optional<FailedCase> Runner::RunIsolated(const Case& c) {
  std::optional<FailedCase> failed = Run(c, kConfirmHangLimit);
  if (failed) World(c.ranks).Stop();
  return failed;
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
