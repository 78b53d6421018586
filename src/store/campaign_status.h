// What `mpifuzz status` shows.
#pragma once

#include "src/store/finding.h"
#include "src/store/run_record.h"

namespace mpifuzz {

struct CampaignStatus {
  struct Worker {
    RunRecord run;
    RunState state;
  };

  Stats totals;
  std::vector<Worker> workers;                  // The latest run of each, and any other that is alive.
  double cases_per_s = 0, transfers_per_s = 0;  // Of those that are alive.
  size_t corpus = 0;
  std::vector<Finding> findings;

  int64_t Count(RunState state) const { return std::ranges::count(workers, state, &Worker::state); }
};

}  // namespace mpifuzz
