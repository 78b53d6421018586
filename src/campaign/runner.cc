#include "src/campaign/runner.h"

#include <fmt/format.h>

#include "src/campaign/blame.h"
#include "src/case/errors.h"
#include "src/case/workload.h"
#include "src/plan/plan.h"

namespace mpifuzz {
namespace {

Effort EffortOfRestart(const WorldKind& kind) { return kind.forked ? kEffortOfFork : kEffortOfLaunch; }

}  // namespace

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

int64_t PatienceWith(const Case& c, const Target& target) {
  constexpr int64_t kUsualLength = 20'000, kUsualFragments = 500;
  int64_t patience = 1 + LengthOf(c) / kUsualLength;
  if (const int64_t fragment_bytes = target.tuning().SmallestFragment(c.setup); fragment_bytes > 0) {
    const Workload load = WorkloadOf(c);
    const auto bytes = static_cast<int64_t>(std::max<double>(load.moved_bytes, load.largest_buffer));
    // Most of a tiny fragment is its header.
    patience += bytes / std::max<int64_t>(fragment_bytes - 64, 16) / kUsualFragments;
  }
  return patience;
}

int64_t RunsOf(const Case& c) {
  return HasMark(c, Mark::kSoak) ? kSoakWindows * std::get<Marker>(c.steps.back()).times : c.runs;
}

Effort EffortOfOneRun(const Case& c) {
  const Workload load = WorkloadOf(c);
  return 1 + LengthOf(c) / 4 +
         static_cast<Effort>(load.calls + load.moved_bytes / kBytesPerEffort) * c.ranks * c.ranks;
}

WorldKind Runner::KindOf(const Case& c) {
  const bool threads = HasMark(c, Mark::kThread);
  // A fork cannot take back what the kernel or a device knows of a connection.
  const bool is_plain = c.ranks <= kUsualRanks && !threads && !HasMark(c, Mark::kInit) &&
                        !HasMark(c, Mark::kFinalize) &&
                        (c.setup.route.empty() || TransportOf(c.setup.route) == "shm");
  return {c.ranks, threads, c.setup, forking_ && is_plain && ForksWork(std::min(c.ranks, 2))};
}

bool Runner::ForksWork(int ranks) {
  if (forks_work_.contains(ranks)) return forks_work_[ranks];
  const auto passes = [&] {
    Session& world = World({.ranks = ranks, .forked = true});
    const bool passed = !world.Run(KnownGoodCase(ranks), kSearchHangLimit);
    world.Stop();
    if (!passed) world.Close();
    return passed;
  };
  return forks_work_[ranks] = !target_.placement().IsRelayed() && passes() && passes();
}

Session& Runner::World(const WorldKind& kind) {
  constexpr size_t kMostSetups = 3;
  if (setups_.empty() || setups_.back() != kind.setup) {
    std::erase(setups_, kind.setup);
    setups_.push_back(kind.setup);
    if (setups_.size() > kMostSetups) Retire(Setup(setups_.front()));
  }
  for (auto& [other, session] : sessions_) {
    if (kind.ranks > kUsualRanks && other.ranks > kUsualRanks && other != kind) session.Stop();
  }
  return sessions_.try_emplace(kind, target_, kind, deadline_, coverage_).first->second;
}

void Runner::Retire(const Setup& setup) {
  std::erase_if(sessions_, [&](const auto& entry) {
    const auto& [kind, session] = entry;
    if (kind.setup != setup) return false;
    retired_counters_ += session.counters();
    retired_launches_ += session.launches();
    return true;
  });
  std::erase(setups_, setup);
}

std::optional<FailedCase> Runner::Run(const Case& c, Seconds hang_limit) {
  deadline_.ThrowIfPassed();
  Session& world = WorldFor(c);
  if (world.launches() == 0 && !c.setup.empty()) effort_ += kEffortOfLaunch;
  const Seconds limit = hang_limit * PatienceWith(c, target_);
  if (HasMark(c, Mark::kInit) && world.used()) RestartFor(c);
  const bool world_was_used = world.used();
  std::optional<Failure> failure = world.Run(c, limit);
  // If it came before this case's first call, an earlier case did the damage. And a kill from outside does
  // not come again.
  if (failure && (failure->op < 0 || (failure->killed && (world_was_used || failure->signal == 0)))) {
    RestartFor(c);
    failure = world.Run(c, limit);
  }
  const Workload load = WorkloadOf(c);
  const int64_t runs = HasMark(c, Mark::kSoak) ? RunsOf(c) : 1;
  effort_ += kEffortOfSingleRun * (IsProgram(c) ? c.ranks : 1) + LengthOf(c) +
             runs * static_cast<Effort>(IsProgram(c) ? load.calls + load.moved_bytes / kBytesPerEffort
                                                     : load.largest_buffer / 100) +
             (c.runs - 1) * EffortOfOneRun(c);
  if (HasMark(c, Mark::kFinalize)) RestartFor(c);
  if (!failure) return std::nullopt;
  if (failure->fatal)
    effort_ += EffortOfRestart(KindOf(c)) + (failure->kind == Failure::kHang ? EffortOf(limit) : 0);
  if (failure->kind == Failure::kError && IsForLackOfMemory(*failure)) Job::RequireRoomInFastFolder();
  if (IsForLackOfMemory(*failure) && !AsksForLittle(c)) {
    ++out_of_memory_;
    return std::nullopt;
  }
  FailedCase failed(c, *failure, world.StacksOf(*failure));
  failed.took_s = world.run_time().count();
  return failed;
}

std::optional<FailedCase> Runner::RunLike(const Case& c, Seconds hang_limit, const Failure& model) try {
  if (model.kind != Failure::kSanitizerWarning) return Run(c, hang_limit);
  Session& world = WorldFor(c);
  if (world.HasWarned(model.site)) RestartFor(c);
  Run(c, hang_limit);
  const auto same = std::ranges::find(world.warnings(), model.site, &Failure::site);
  if (same == world.warnings().end()) return std::nullopt;
  return FailedCase(c, *same, world.StacksOf(*same));
} catch (const Refused& refusal) {
  if (!refusal.dispensable) throw;
  return std::nullopt;
}

std::optional<FailedCase> Runner::LastWarning(const Case& c) {
  const Session& world = WorldFor(c);
  if (world.warnings().empty()) return std::nullopt;
  return FailedCase(c, world.warnings().back(), world.StacksOf(world.warnings().back()));
}

std::optional<FailedCase> Runner::RunIsolated(const Case& c, Seconds hang_limit) {
  std::optional<FailedCase> failed = Run(c, hang_limit);
  if (!failed) failed = LastWarning(c);
  if (failed) WorldFor(c).Stop();
  return failed;
}

void Runner::Restart(const WorldKind& kind) {
  World(kind).Stop();
  effort_ += EffortOfRestart(kind);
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
  Counters total = retired_counters_;
  for (const auto& [kind, session] : sessions_) total += session.counters();
  return total;
}

int64_t Runner::restarts() const {
  int64_t total = retired_launches_;
  for (const auto& [kind, session] : sessions_) total += std::max<int64_t>(session.launches() - 1, 0);
  return total;
}

}  // namespace mpifuzz
