// A world of executor ranks that is started when needed, and again after it dies.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "src/launch/history.h"
#include "src/launch/library_facts.h"
#include "src/launch/link.h"

namespace mpifuzz {

// Larger worlds are costly: only one runs at a time, and none is started ahead of need.
constexpr int kUsualRanks = 5;

struct BatchResult {
  std::vector<Failure> failures;  // In the order of their cases: the first of each, and a fatal one.
  int64_t end_case;               // One past the last case that ran.
};

struct Feedback {
  std::vector<uint32_t> edges;  // Of each rank in turn, so one can occur several times.
  uint64_t waited_steps = 0;    // See RankState.
};

// For one thread. Methods throw Refused if the ranks cannot start, and TimeUp once `deadline` passes.
class Session {
 public:
  Session(const Target& target, WorldKind kind, const Deadline& deadline = Deadline::Never(),
          const Coverage* coverage = nullptr)
      : target_(target),
        kind_(std::move(kind)),
        ranks_(kind_.ranks),
        deadline_(deadline),
        coverage_(coverage) {}
  ~Session() { Stop(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const LibraryFacts& Facts();
  // Unless they are running.
  void Start();

  // Ends early after a fatal failure. Ranks hang if none makes progress while each has `hang_limit` of its
  // own time; more than two share twice that. `repeatable` leaves a batch that ends early out of the
  // counters: how far the peers got is a matter of timing. Ranks that still make progress after `time_limit`
  // are stopped, which is no failure.
  BatchResult Run(const Batch& batch, Seconds hang_limit, bool repeatable, Seconds time_limit);

  // Needs c.ranks to be the session's.
  std::optional<Failure> Run(const Case& c, Seconds hang_limit);

  // The same, and if it passes, says what it did.
  std::optional<Failure> Run(const Case& c, Seconds hang_limit, Feedback& feedback);

  // The sanitizers' warnings in the last run, which failed nothing.
  const std::vector<Failure>& warnings() const { return warnings_; }
  // Whether these ranks have given a warning, and so will not give it again.
  bool HasWarned(uint64_t site) const { return running() && warned_.contains(site); }

  // Moves the ranks that are running.
  void Confine(const cpu_set_t& cores);

  // The next run gets fresh ranks.
  void Stop();
  // Also ends those that were started ahead of need.
  void Close();

  Counters counters() const;
  int64_t launches() const { return launches_; }
  // That the first launch took.
  Seconds start_time() const { return start_time_; }
  // Of the last run, until it ended or failed.
  Seconds run_time() const { return run_time_; }
  bool running() const { return link_ != nullptr; }
  // Whether the ranks that are running have run a case.
  bool used() const { return running() && used_; }

  // What the library printed when it last crashed or hung.
  const std::string& last_words() const { return last_words_; }
  // These are for a failure of the last run. Where the ranks were at a hang, or at the crash of a single
  // case; or the sanitizer's report.
  std::string StacksOf(const Failure& failure) const;
  Past PastOf(const Failure& failure, Function failed_call) const;

 private:
  enum class Ending : uint8_t { kDone, kDied, kHung, kOutOfTime };
  struct Execution {
    std::vector<Failure> failures;
    std::optional<int64_t> case_at_time_limit;  // If it was stopped there.
  };

  bool AwaitLaunch();
  Execution Execute(Seconds hang_limit, Seconds time_limit = Seconds::max());
  std::optional<Failure> RunSingle(const Case& c, Seconds hang_limit, bool feedback);
  void CollectWarnings();
  void ExplainCrash(Failure& failure);
  bool ReadReport(size_t from, Failure& failure);
  Ending Await(Seconds hang_limit, Seconds time_limit);
  Failure FailureOfEnding(Ending ending) const;
  bool IsDead(const RankState& state) const {
    return link_->IsDead(static_cast<int>(&state - States().data()));
  }
  std::span<RankState> States() const { return link_->states(); }

  const Target& target_;
  const WorldKind kind_;
  const int ranks_;
  bool used_ = false;
  const Deadline& deadline_;
  const Coverage* const coverage_;
  std::unique_ptr<Link> link_;
  std::deque<std::unique_ptr<Link>> spares_;
  bool starts_slowly_ = false;
  std::optional<LibraryFacts> facts_;
  std::shared_ptr<History> history_;
  int64_t number_of_index_zero_ = 0;  // In the history, for the last run.
  Counters earlier_counters_, counters_at_launch_;
  int64_t launches_ = 0;
  Seconds start_time_{}, run_time_{};
  long starting_bytes_ = 0, weighed_bytes_ = 0;
  Clock::time_point next_weighing_;
  std::string last_words_, stacks_, encoded_case_;
  std::vector<Failure> warnings_;
  std::set<uint64_t> warned_;
  std::map<uint64_t, std::string> reports_;  // The latest, by site.
};

}  // namespace mpifuzz
