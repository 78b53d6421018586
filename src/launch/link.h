// The ranks of one launch, as the driver reaches them.
#pragma once

#include <memory>
#include <span>

#include "src/launch/cores.h"
#include "src/launch/coverage.h"
#include "src/launch/target.h"
#include "src/wire/control.h"

namespace mpifuzz {

// What ranks a launch is to have.
struct WorldKind {
  int ranks = 1;
  bool threads = false;  // They ask for MPI_THREAD_MULTIPLE.
  Setup setup{};
  // Local ranks that are forked, time and again, from the state after MPI_Init. They start in milliseconds,
  // but lack the library's threads, and MPI does not provide for them: what they do proves nothing.
  bool forked = false;

  auto operator<=>(const WorldKind&) const = default;
};

class Link {
 public:
  virtual ~Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  Control& control() const { return *control_; }
  std::span<RankState> states() const { return std::span(control_->ranks).first(ranks_); }
  Job& job() const { return *job_; }

  // Ends the ranks. Their states stay.
  virtual void End() { job_.reset(); }
  // After End: whether new ranks are now starting, as after a launch.
  virtual bool Renew() { return false; }

  // Hands the command in control() to every rank.
  virtual void Post() = 0;
  // Whether one more rank has started, or finished its command, within a few milliseconds.
  virtual bool AwaitOne() = 0;
  // For ranks that will not finish: brings states() and the job's output up to date.
  virtual void Settle(bool with_stacks) = 0;

  virtual bool IsDead(int rank) const = 0;
  // The least chance that a busy rank has had since ResetStall; see StallMeter.
  virtual Seconds Stall() = 0;
  virtual void ResetStall() = 0;
  virtual long ResidentBytes() const = 0;  // Of the largest rank.
  virtual void Confine(const cpu_set_t& cores) = 0;

 protected:
  explicit Link(int ranks) : ranks_(ranks) {}

  void Start(const Target& target, const WorldKind& kind, const std::string& control_path,
             std::string welcome = "") {
    Strings program = {target.library().rank_program(), control_path};
    if (kind.threads) program.emplace_back("threads");
    job_ = target.Start(kind.ranks, program, kind.setup, std::move(welcome));
  }

  const int ranks_;
  Shared<Control> control_;
  std::unique_ptr<Launch> job_;
};

}  // namespace mpifuzz
