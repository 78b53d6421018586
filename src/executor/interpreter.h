// Runs one rank's plan against the library: once, in threads, or again and again.
#pragma once

#include <deque>

#include "src/executor/strand.h"

namespace mpifuzz {

class Interpreter {
 public:
  Interpreter(const mpifuzz_binding& binding, RankState& state, FixedStorage& on_stack)
      : running_{binding, state, Frame(binding)}, on_stack_(on_stack), main_(running_, on_stack) {}

  // Adds the first failure, if any, to the rank's state. False if the rank cannot run another plan.
  // `soil_stack` puts junk where the library's variables will be, so that reading an unset one fails every
  // time.
  bool Run(const Plan& plan, bool soil_stack = false);

  // Files are named by the number of the run, and so many earlier processes may have left theirs.
  void SkipFileNames(int64_t processes) { running_.runs = processes << 32; }

 private:
  Strand::Next RunOnce(int32_t end);
  int32_t RunThreads(int32_t first);
  Strand::Next Soak();

  Running running_;
  FixedStorage& on_stack_;
  Strand main_;
  std::deque<Strand> others_;
};

}  // namespace mpifuzz
