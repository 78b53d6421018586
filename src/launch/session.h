// A world of executor ranks that is started when needed, and again after it dies.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "src/launch/cores.h"
#include "src/launch/shared_control.h"
#include "src/launch/target.h"

namespace mpifuzz {

struct LibraryFacts {
  std::string name;     // Such as "MPICH 4.0.2".
  std::string version;  // All that MPI_Get_library_version says.
  Capabilities capabilities;
};

struct BatchResult {
  std::vector<Failure> failures;  // In the order of their cases, one for each at most.
  int64_t end_case;               // One past the last case that ran.
};

// For one thread. Methods throw SetupError if the ranks cannot start, and TimeUp once `deadline` passes.
class Session {
 public:
  Session(const Target& target, int ranks, bool threads = false, const Deadline& deadline = Deadline::Never())
      : target_(target), ranks_(ranks), threads_(threads), deadline_(deadline) {}
  ~Session() { Stop(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const LibraryFacts& Facts();

  // Ends early after a fatal failure. Ranks hang if none makes progress while each has `hang_limit` of its
  // own time; more than two share twice that. `repeatable` leaves a batch that ends early out of the
  // counters: how far the peers got is a matter of timing.
  BatchResult Run(const Batch& batch, Seconds hang_limit, bool repeatable);

  // Needs c.ranks to be the session's. See Command::survive_faults.
  std::optional<Failure> Run(const Case& c, Seconds hang_limit, bool survive_faults = false);

  // Moves the ranks that are running.
  void Confine(const cpu_set_t& cores);

  // The next run gets fresh ranks.
  void Stop();

  Counters counters() const;
  int64_t launches() const { return launches_; }
  bool running() const { return job_ != nullptr; }
  // Whether the ranks that are running have run a case.
  bool used() const { return running() && used_; }

  // What the library printed when it last crashed or hung.
  const std::string& last_words() const { return last_words_; }
  // Where each rank was at the last hang.
  const std::string& stacks() const { return stacks_; }

 private:
  enum class Ending : uint8_t { kDone, kDied, kHung };

  void Start();
  bool Launch();
  long ResidentBytes() const;  // Of the largest rank.
  std::vector<Failure> Execute(Seconds hang_limit);
  Ending Await(Seconds hang_limit);
  Failure FailureOfEnding(Ending ending) const;
  std::span<RankState> States() const { return std::span((*control_)->ranks).first(ranks_); }

  const Target& target_;
  const int ranks_;
  const bool threads_;  // The ranks ask for MPI_THREAD_MULTIPLE.
  bool used_ = false;
  const Deadline& deadline_;
  std::unique_ptr<SharedControl> control_;
  std::unique_ptr<Job> job_;
  std::optional<LibraryFacts> facts_;
  Counters earlier_counters_;
  int64_t launches_ = 0;
  long starting_bytes_ = 0;
  Clock::time_point next_weighing_;
  std::string last_words_, stacks_;
};

}  // namespace mpifuzz
