// One run's place among those of a folder: its record, the sign that it is at work, and how often it may
// trouble the file system. The more runs there are, the less often each does.
#pragma once

#include <atomic>

#include "src/launch/deadline.h"
#include "src/store/out_dir.h"

namespace mpifuzz {

class Membership {
 public:
  // `worker` is empty for a run that continues no worker. Throws SetupError.
  Membership(const OutDir& out, const std::string& worker, const std::string& library);
  ~Membership() { Withdraw(); }
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;

  const std::string& name() const { return record_.name; }
  // Of the same worker; for none, all in the folder.
  size_t earlier_runs() const { return earlier_runs_; }
  // By the same worker.
  Seconds time_spent() const { return time_spent_; }
  // So that no run repeats the cases of another. The first of no worker keeps it.
  uint64_t Varied(uint64_t seed) const;

  // These two are for any thread.
  size_t crowd() const { return crowd_; }
  Seconds interval() const;

  bool IsDue() const { return Clock::now() >= due_; }
  // Writes the record, and stats.json if no other run has lately. Then gives the records of all, and else
  // none.
  std::vector<RunRecord> Save(Stats stats, std::map<std::string, int64_t> hits);
  // Gives whether few enough are left for this run to sum up.
  bool End(Stats stats, std::map<std::string, int64_t> hits);

  // The sign is also room on the disk for what has been found, which this frees.
  void Withdraw();

 private:
  void Record(Stats stats, std::map<std::string, int64_t> hits);
  void Count();

  const OutDir& out_;
  const bool is_worker_;
  RunRecord record_;
  size_t earlier_runs_ = 0, runs_summed_ = 0;
  Seconds time_spent_{};
  std::atomic<size_t> crowd_ = 1;
  std::atomic<bool> withdrawn_ = false;
  Clock::time_point due_;
};

}  // namespace mpifuzz
