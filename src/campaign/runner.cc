#include "src/campaign/runner.h"

#include <fmt/format.h>

#include "src/case/workload.h"
#include "src/plan/plan.h"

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

Session& Runner::World(int ranks, bool threads) {
  for (auto& [kind, session] : sessions_) {
    if (ranks > kUsualRanks && kind.first > kUsualRanks && kind != std::pair(ranks, threads)) session.Stop();
  }
  return sessions_.try_emplace({ranks, threads}, target_, ranks, threads, deadline_, coverage_).first->second;
}

std::optional<FailedCase> Runner::Run(const Case& c, Seconds hang_limit, bool survive_faults) {
  deadline_.ThrowIfPassed();
  Session& world = WorldFor(c);
  // A call on very many blocks may take long, and be right.
  const Seconds limit = hang_limit * (1 + LengthOf(c) / 20'000);
  if (HasMark(c, Mark::kInit) && world.used()) RestartFor(c);
  std::optional<Failure> failure = world.Run(c, limit, survive_faults);
  if (failure && failure->op < 0) {
    // It came before this case's first call, so an earlier case did the damage.
    RestartFor(c);
    failure = world.Run(c, limit, survive_faults);
  }
  const Workload load = WorkloadOf(c);
  const int64_t runs = HasMark(c, Mark::kSoak) ? kSoakWindows * std::get<Marker>(c.steps.back()).times : 1;
  effort_ += kEffortOfSingleRun * (IsProgram(c) ? c.ranks : 1) + LengthOf(c) +
             runs * static_cast<Effort>(IsProgram(c) ? load.calls + load.moved_bytes / kBytesPerEffort
                                                     : load.largest_buffer / 100);
  if (HasMark(c, Mark::kFinalize)) RestartFor(c);
  if (!failure) return std::nullopt;
  if (failure->fatal) effort_ += kEffortOfLaunch + (failure->kind == Failure::kHang ? EffortOf(limit) : 0);
  if (failure->kind == Failure::kCrash && !failure->fatal) CheckSurvivor();
  return FailedCase(c, *failure, world.StacksOf(*failure));
}

std::optional<FailedCase> Runner::RunLike(const Case& c, Seconds hang_limit, const Failure& model) {
  if (model.kind != Failure::kSanitizerWarning) return Run(c, hang_limit, true);
  Session& world = WorldFor(c);
  if (world.HasWarned(model.site)) RestartFor(c);
  Run(c, hang_limit);
  const auto same = std::ranges::find(world.warnings(), model.site, &Failure::site);
  if (same == world.warnings().end()) return std::nullopt;
  return FailedCase(c, *same, world.StacksOf(*same));
}

std::optional<FailedCase> Runner::LastWarning(const Case& c) {
  const Session& world = WorldFor(c);
  if (world.warnings().empty()) return std::nullopt;
  return FailedCase(c, world.warnings().back(), world.StacksOf(world.warnings().back()));
}

// A fault may have left a lock held or a receive posted, which would fail every later case.
void Runner::CheckSurvivor() {
  thread_local const Case kKnownGood = KnownGoodCase(1);
  if (World(1).Run(kKnownGood, kMinimizeHangLimit)) Restart(1);
}

std::optional<FailedCase> Runner::RunIsolated(const Case& c) {
  std::optional<FailedCase> failed = Run(c, kConfirmHangLimit);
  if (!failed) failed = LastWarning(c);
  if (failed) WorldFor(c).Stop();
  return failed;
}

void Runner::Restart(int ranks, bool threads) {
  World(ranks, threads).Stop();
  effort_ += kEffortOfLaunch;
}

void Runner::Confine(const cpu_set_t& cores) {
  if (CPU_EQUAL(&cores, &cores_)) return;
  mpifuzz::Confine(0, cores_ = cores);
  for (auto& [kind, session] : sessions_) session.Confine(cores);
}

void Runner::StopAll() {
  for (auto& [kind, session] : sessions_) session.Stop();
}

void Runner::CloseAll() {
  for (auto& [kind, session] : sessions_) session.Close();
}

Counters Runner::counters() const {
  Counters total;
  for (const auto& [kind, session] : sessions_) total += session.counters();
  return total;
}

int64_t Runner::restarts() const {
  int64_t total = 0;
  for (const auto& [kind, session] : sessions_) total += std::max<int64_t>(session.launches() - 1, 0);
  return total;
}

}  // namespace mpifuzz
