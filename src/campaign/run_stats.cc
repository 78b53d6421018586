#include "src/campaign/run_stats.h"

#include <sys/resource.h>

namespace mpifuzz {
namespace {

// Counts a child once it has ended, and with it all that its keeper has reaped.
double CpuSeconds() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
      seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  }
  return seconds;
}

}  // namespace

Stats StatsOf(const SearchProgress& progress, const Coverage& coverage, Clock::time_point start) {
  const Counters& counters = progress.counters;
  Stats stats{.cases = progress.cases,
              .datatypes = counters.Commits(),
              .transfers = counters.transfers,
              .payload_bytes = counters.payload_bytes,
              .restarts = progress.restarts,
              .cpu_s = CpuSeconds(),
              .wall_s = Seconds(Clock::now() - start).count(),
              .first_case_s = progress.first_case_s,
              .edges = coverage.EdgeCount() > 0 ? std::optional(coverage.ReachedCount()) : std::nullopt,
              .guidance = progress.guidance,
              .setups = progress.setups,
              .refused_setups = progress.refused_setups,
              .killed = progress.killed,
              .out_of_memory = progress.out_of_memory};
  for (int function = 0; function < kFunctionCount; ++function) {
    for (int form = 0; form < kFormCount; ++form) {
      const int64_t calls = counters.calls[function][form];
      if (calls > 0)
        stats.calls[NameOf(Call{static_cast<Function>(function), static_cast<Form>(form)})] = calls;
    }
  }
  return stats;
}

std::vector<BaselineStatus> StatusOf(const std::vector<Baseline::Entry>& entries,
                                     const std::vector<Finding>& seen) {
  std::map<std::string, int64_t> hits;
  for (const Finding& known : seen) hits[known.id] = known.hits;
  std::vector<BaselineStatus> statuses;
  for (const Baseline::Entry& entry : entries) {
    const Finding& record = entry.record;
    statuses.push_back({record.id, record.kind, record.title,
                        hits[record.id] > 0 ? Standing::kStillFails : entry.standing, hits[record.id]});
  }
  std::ranges::sort(statuses, {},
                    [](const BaselineStatus& one) { return std::pair(HarmRank(one.kind), one.id); });
  return statuses;
}

}  // namespace mpifuzz
