// The signals that a rank handles: faults, and the timer that keeps crowded cores usable.
#pragma once

#include <csetjmp>

#include "src/wire/control.h"

namespace mpifuzz {

// A fault is noted in `state`. The rank then dies of it, unless ResumeAt is in force.
void InstallSignalHandlers(RankState& state);

// Null turns resuming off.
void ResumeAt(sigjmp_buf* point);

// Libraries spin in blocking calls, so ranks that share a core would each spin through whole time slices.
// While this lives, a call that makes no progress gives the core away.
class YieldWhenStuck {
 public:
  explicit YieldWhenStuck(bool on);
  ~YieldWhenStuck();
  YieldWhenStuck(const YieldWhenStuck&) = delete;
  YieldWhenStuck& operator=(const YieldWhenStuck&) = delete;

 private:
  bool on_;
};

}  // namespace mpifuzz
