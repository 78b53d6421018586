#pragma once

#include <sys/types.h>

#include <map>
#include <span>

#include "src/launch/deadline.h"

namespace mpifuzz {

// Measures how long processes have had the chance to make progress: the time that each has run or slept of
// its own accord. Waiting for a core does not count, so a busy machine is not a hang.
class StallMeter {
 public:
  void Reset() { chances_.clear(); }

  // Their mean chance since Reset, unless one has had far less.
  Seconds Sample(std::span<const pid_t> processes);

 private:
  struct Chance {
    Seconds total, last_cpu;
    Clock::time_point last_sample;
  };

  std::map<pid_t, Chance> chances_;
};

}  // namespace mpifuzz
