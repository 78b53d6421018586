// The signals that a rank handles: faults, the driver's request for a stack, and the timer that keeps crowded
// cores usable.
#pragma once

#include <ctime>

#include "src/plan/plan.h"
#include "src/wire/control.h"

namespace mpifuzz {

// The latest call of this thread in the running plan.
struct CurrentCall {
  const Op* op = nullptr;
  int32_t place = -1;
};
[[gnu::tls_model("initial-exec")]] inline constinit thread_local CurrentCall current_call;

// For the time of MPI_Init, in which ranks spin while the others start.
void YieldWhileStarting(bool on);

// A fault is noted in `state`. The rank then dies of it. For `slowness`, see Control.
void InstallSignalHandlers(RankState& state, int slowness);

// A sanitizer is about to report, and then to end the process or to go on.
void NoteStop();
void NoteWarning();

// Whether a fault also writes its stack to the state, which takes a while.
void ListStackOfFault(bool on);

// Libraries spin in blocking calls, so ranks that share a core would each spin through whole time slices.
// While this lives, a call of this thread that makes no progress gives the core away.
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
