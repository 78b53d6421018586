#include "src/campaign/membership.h"

#include <fmt/format.h>

#include <random>
#include <set>

#include "src/model/stable_hash.h"
#include "src/store/totals.h"

namespace mpifuzz {
namespace {

constexpr Seconds kLeastInterval{5}, kIntervalOfRun{0.3};
// Reading a record takes about a hundredth of this.
constexpr double kLeastSecondsOfSummedRun = 0.05;
constexpr size_t kReserveBytes = 512 << 10;
constexpr size_t kMostRunsToSumUp = 8;

}  // namespace

Membership::Membership(const OutDir& out, const std::string& worker, const std::string& library)
    : out_(out), is_worker_(!worker.empty()), record_(NewRunRecord(is_worker_ ? worker : "run")) {
  out.RecordOldResults();
  const std::vector<RunRecord> own = is_worker_ ? out.ReadRuns(worker) : std::vector<RunRecord>();
  earlier_runs_ = is_worker_ ? own.size() : out.RunCount();
  for (const RunRecord& run : own) time_spent_ += Seconds(run.stats.wall_s);
  Record({.library = library}, {});
  Count();
}

uint64_t Membership::Varied(uint64_t seed) const {
  return is_worker_ || earlier_runs_ > 0
             ? seed + StableHash(fmt::format("{} {}", record_.Worker(), earlier_runs_))
             : seed;
}

Seconds Membership::interval() const {
  return std::max(kLeastInterval, kIntervalOfRun * static_cast<double>(crowd_));
}

void Membership::Record(Stats stats, std::map<std::string, int64_t> hits) {
  // The workers of a job array start together, and must not stay in step.
  std::random_device random;
  const Seconds wait = interval() * (crowd_ > 1 ? std::uniform_real_distribution(0.5, 1.5)(random) : 1);
  due_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
  if (const double passed_s = stats.wall_s - record_.stats.wall_s; passed_s > 0) {
    record_.cases_per_s = static_cast<double>(stats.cases - record_.stats.cases) / passed_s;
    record_.transfers_per_s = static_cast<double>(stats.transfers - record_.stats.transfers) / passed_s;
  }
  record_.saved_at = SecondsSince1970();
  record_.started_at = record_.saved_at - stats.wall_s;
  record_.next_save_at = record_.saved_at + wait.count();
  record_.stats = std::move(stats);
  record_.hits = std::move(hits);
  out_.Save(record_);
}

void Membership::Count() {
  const std::vector<std::string> running = NamesIn(out_.running());
  // Another run removes the sign of one that was suspended.
  const bool is_missing = !withdrawn_ && !std::ranges::contains(running, record_.name);
  if (is_missing) out_.Write(out_.running() / record_.name, std::string(kReserveBytes, '\n'));
  crowd_ = std::max<size_t>(running.size() + (is_missing ? 1 : 0), 1);
}

std::vector<RunRecord> Membership::Save(Stats stats, std::map<std::string, int64_t> hits) {
  Count();
  Record(std::move(stats), std::move(hits));
  const double least_age_s =
      std::max(0.9 * interval().count(), kLeastSecondsOfSummedRun * static_cast<double>(runs_summed_));
  // A host whose clock is ahead must not stop the others.
  if (std::abs(out_.AgeOfStatsS()) < least_age_s) return {};
  std::vector<RunRecord> runs = out_.ReadRuns();
  runs_summed_ = runs.size();
  out_.Save(TotalsOf(runs));
  std::set<std::string> running;
  std::ranges::move(NamesIn(out_.running()), std::inserter(running, running.end()));
  std::error_code gone_already;
  for (const RunRecord& run : runs) {
    if (running.contains(run.name) && StateOf(run) != RunState::kAlive)
      std::filesystem::remove(out_.running() / run.name, gone_already);
  }
  out_.RemoveOldPartials();
  return runs;
}

bool Membership::End(Stats stats, std::map<std::string, int64_t> hits) {
  record_.ended = true;
  Record(std::move(stats), std::move(hits));
  Withdraw();
  Count();
  return crowd_ <= kMostRunsToSumUp || out_.AgeOfStatsS() > interval().count();
}

void Membership::Withdraw() {
  withdrawn_ = true;
  std::error_code gone_already;
  std::filesystem::remove(out_.running() / record_.name, gone_already);
}

}  // namespace mpifuzz
