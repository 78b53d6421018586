#include "src/store/totals.h"

#include <algorithm>

namespace mpifuzz {
namespace {

struct PlacedRun {
  const RunRecord* record;
  double start_s = 0;  // On the campaign's clock, which stands still while no run is at work.
};

std::vector<PlacedRun> InOrder(const std::vector<RunRecord>& runs) {
  std::vector<PlacedRun> placed;
  placed.reserve(runs.size());
  for (const RunRecord& run : runs) placed.push_back({&run});
  std::ranges::sort(placed, {}, [](const PlacedRun& run) { return run.record->started_at; });
  double idle_s = 0, busy_until = 0;
  for (auto& [run, start_s] : placed) {
    idle_s += std::max(run->started_at - busy_until, 0.0);
    start_s = run->started_at - idle_s;
    busy_until = std::max(busy_until, run->started_at + run->stats.wall_s);
  }
  return placed;
}

Sample SampleAt(double wall_s, const std::vector<PlacedRun>& runs) {
  Sample total{wall_s};
  for (const auto& [run, start_s] : runs) {
    const std::vector<Sample>& samples = run->stats.timeline;
    const auto after = std::ranges::upper_bound(samples, wall_s - start_s, {}, &Sample::wall_s);
    if (after == samples.begin()) continue;
    const Sample& last = *(after - 1);
    const Sample& next = after == samples.end() ? last : *after;
    // Steps would show as swings in speed.
    const double part = &next == &last ? 0 : (wall_s - start_s - last.wall_s) / (next.wall_s - last.wall_s);
    const auto between = [&](int64_t Sample::* count) {
      return last.*count + static_cast<int64_t>(part * static_cast<double>(next.*count - last.*count));
    };
    total.cases += between(&Sample::cases);
    total.transfers += between(&Sample::transfers);
    total.findings = std::max(total.findings, last.findings);
    total.coverage = std::max(total.coverage, last.coverage);
  }
  return total;
}

void Add(const Stats& run, Stats& total) {
  for (int64_t Stats::* count :
       {&Stats::cases, &Stats::datatypes, &Stats::transfers, &Stats::payload_bytes, &Stats::restarts,
        &Stats::setups, &Stats::refused_setups, &Stats::killed, &Stats::out_of_memory})
    total.*count += run.*count;
  total.cpu_s += run.cpu_s;
  for (const auto& [call, count] : run.calls) total.calls[call] += count;
  // Each run takes over the edges of the others.
  total.edges = std::max(total.edges, run.edges);
  total.guidance += run.guidance;
  if (run.device_packets) total.device_packets = total.device_packets.value_or(0) + *run.device_packets;
  for (const BaselineStatus& known : run.baseline) {
    const auto same = std::ranges::find(total.baseline, known.id, &BaselineStatus::id);
    if (same != total.baseline.end()) same->hits += known.hits;
  }
}

}  // namespace

Stats TotalsOf(const std::vector<RunRecord>& runs) {
  if (runs.size() <= 1) return runs.empty() ? Stats() : runs[0].stats;
  const std::vector<PlacedRun> placed = InOrder(runs);
  Stats total = placed.back().record->stats;
  for (const auto& [run, start_s] : placed) {
    if (run != placed.back().record) Add(run->stats, total);
    total.wall_s = std::max(total.wall_s, start_s + run->stats.wall_s);
  }
  total.timeline.clear();
  for (size_t i = 1; i <= kMostSamples; ++i)
    total.timeline.push_back(SampleAt(total.wall_s * static_cast<double>(i) / kMostSamples, placed));
  return total;
}

std::map<std::string, int64_t> HitsOf(const std::vector<RunRecord>& runs) {
  std::map<std::string, int64_t> hits;
  for (const RunRecord& run : runs) {
    for (const auto& [id, count] : run.hits) hits[id] += count;
  }
  return hits;
}

}  // namespace mpifuzz
