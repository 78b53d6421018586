// Divides scarce cores between two kinds of ranks. Ranks that give their core away whenever they wait get
// next to nothing done beside others that spin, as hung ranks and reproducers do.
#pragma once

#include <sched.h>

namespace mpifuzz {

class Cores {
 public:
  // Takes those that this thread may use. With one, or with plenty, it divides nothing.
  explicit Cores(int searches);

  int count() const { return CPU_COUNT(&all_); }
  const cpu_set_t& all() const { return all_; }
  const cpu_set_t& for_search() const { return for_search_; }
  const cpu_set_t& for_triage() const { return for_triage_; }

 private:
  cpu_set_t all_{}, for_search_{}, for_triage_{};
};

// For a thread, 0 being the caller. What it starts afterwards inherits them.
inline void Confine(pid_t thread, const cpu_set_t& cores) { sched_setaffinity(thread, sizeof cores, &cores); }

}  // namespace mpifuzz
