// Divides scarce cores among the searches and triage. Ranks that give their core away whenever they wait get
// next to nothing done beside others that spin, as hung ranks and reproducers do.
#pragma once

#include <sched.h>

#include <vector>

namespace mpifuzz {

// Those that this thread may run on, or fewer if a control group's quota or Slurm grants less.
int GrantedCores();

class Cores {
 public:
  // Takes those that this thread may use. With one, or with plenty, it divides nothing.
  explicit Cores(int searches);

  // Under an emulator, two ranks on one core spend their time on switching. With few cores, search and triage
  // then each have all of them, in turns.
  bool taken_in_turns() const { return taken_in_turns_; }

  // Whether all that triage does is then taken from a search.
  bool AreAllSearching() const { return std::ssize(all_) <= searches_; }

  // Searches are counted from 0.
  cpu_set_t ForSearch(int search, bool with_those_of_triage) const;
  cpu_set_t ForTriage() const;

 private:
  cpu_set_t Range(int first, int end) const;

  std::vector<int> all_;
  int searches_, of_triage_ = 0;  // The last so many; 0 if nothing is divided.
  bool taken_in_turns_ = false;
};

// For a thread, 0 being the caller. What it starts afterwards inherits them.
inline void Confine(pid_t thread, const cpu_set_t& cores) { sched_setaffinity(thread, sizeof cores, &cores); }

}  // namespace mpifuzz
