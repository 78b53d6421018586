#pragma once

#include "src/store/stats.h"

namespace mpifuzz {

// Samples of a run, evenly spaced, and no more of them however long it lasts.
class Timeline {
 public:
  // Keeps it if one is due, or if it is the last.
  void Offer(const Stats& stats, size_t findings, bool is_last = false);

  const std::vector<Sample>& samples() const { return samples_; }

 private:
  std::vector<Sample> samples_;
  double interval_s_ = 0.25;
};

}  // namespace mpifuzz
