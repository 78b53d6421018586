#include "src/campaign/timeline.h"

namespace mpifuzz {

void Timeline::Offer(const Stats& stats, size_t findings, bool is_last) {
  if (!is_last && stats.wall_s < (samples_.empty() ? 0 : samples_.back().wall_s) + interval_s_) return;
  if (samples_.size() == kMostSamples) {
    for (size_t i = 0; i < kMostSamples / 2; ++i) samples_[i] = samples_[2 * i + 1];
    samples_.resize(kMostSamples / 2);
    interval_s_ *= 2;
  }
  samples_.push_back({stats.wall_s, stats.cases, stats.transfers, static_cast<int64_t>(findings),
                      stats.edges.value_or(std::ssize(stats.calls))});
}

}  // namespace mpifuzz
