// Shares the search's time among kinds of case and numbers of ranks.
#pragma once

#include <vector>

#include "src/generate/swarm.h"

namespace mpifuzz {

struct Lane {
  Theme theme;
  std::vector<int> ranks;  // Taken in turn.
  double share;
  int batch_cases;
  // Before its first turn, as if it had had one. A short run then stays clear of what takes seconds.
  double spent_s = 0;
  bool keeps_ranks = true;  // From one turn to the next.
  bool tuned = false;       // Each turn has a route and settings of its own.
  bool tame = false;        // Leaves out what breaks libraries on any transport.
  bool guided = false;
  int64_t turns = 0;
  double calm_lead_s = 0;                // How much longer it has kept clear of hazards than not.
  double recent_kept = 0, recent_s = 0;  // Of a guided lane: cases with something new, and time. Both fade.
};

// Of a case's ranks and buffers together.
int64_t MemoryOf(const Case& c);

class Schedule {
 public:
  // `ranks` is 0 to vary it. `guided_share` is of the lanes of small cases on ranks that stay. Throws
  // InputError if the options leave nothing to run.
  Schedule(const GeneratorOptions& options, int ranks, double guided_share = 0, int least_ranks = 1);

  // The one that is furthest behind.
  Lane& Next();
  // After its turn. Most of the guided lanes' time goes to those that have lately kept most cases in it.
  void Charge(Lane& lane, double spent_s, int64_t kept);
  // Makes the lanes whose turns take seconds wait so many times longer for their first.
  void PostponeSlowLanes(double factor) {
    for (Lane& lane : lanes_) lane.spent_s *= factor;
  }

  // For where a restart takes seconds. Makes each lane that is likely to need one wait until its share pays
  // for it, and adds a tame lane that seldom does. `running` ranks took `start_s` to start.
  void PostponeLaunches(int running, double start_s);

  const std::vector<Lane>& lanes() const { return lanes_; }

 private:
  std::vector<Lane> lanes_;
};

}  // namespace mpifuzz
