// Divides scarce cores between two kinds of ranks. Ranks that give their core away whenever they wait get
// next to nothing done beside others that spin, as hung ranks and reproducers do.
#pragma once

#include <sched.h>

namespace mpifuzz {

class Cores {
 public:
  // Takes those that this thread may use. With one, or with plenty, it divides nothing.
  explicit Cores(int searches);

  // Under an emulator, two ranks on one core spend their time on switching. With few cores, search and triage
  // then each have all of them, in turns.
  bool taken_in_turns() const { return taken_in_turns_; }

  int count() const { return CPU_COUNT(&all_); }
  const cpu_set_t& all() const { return all_; }
  const cpu_set_t& for_search() const { return for_search_; }
  const cpu_set_t& for_triage() const { return for_triage_; }

 private:
  cpu_set_t all_{}, for_search_{}, for_triage_{};
  bool taken_in_turns_ = false;
};

// For a thread, 0 being the caller. What it starts afterwards inherits them.
inline void Confine(pid_t thread, const cpu_set_t& cores) { sched_setaffinity(thread, sizeof cores, &cores); }

}  // namespace mpifuzz
