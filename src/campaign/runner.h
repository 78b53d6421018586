// Runs single cases, in a world of as many ranks as each needs.
#pragma once

#include <map>

#include "src/campaign/effort.h"
#include "src/campaign/symptom.h"
#include "src/launch/session.h"

namespace mpifuzz {

// So ordinary that every working library passes it.
Case KnownGoodCase(int ranks);

// For one thread.
class Runner {
 public:
  explicit Runner(const Target& target, const Deadline& deadline = Deadline::Never())
      : target_(target), deadline_(deadline) {}

  const Target& target() const { return target_; }
  const Deadline& deadline() const { return deadline_; }
  Session& World(int ranks) { return sessions_.try_emplace(ranks, target_, ranks, deadline_).first->second; }

  std::optional<FailedCase> Run(const Case& c, Seconds hang_limit, bool survive_faults = false);

  // Leaves no state of a failed library behind for the next case.
  std::optional<FailedCase> RunIsolated(const Case& c);

  void Restart(int ranks);
  void StopAll();
  Counters counters() const;
  int64_t restarts() const;
  Effort effort() const { return effort_; }
  void Charge(Effort effort) { effort_ += effort; }

 private:
  void CheckSurvivor();

  const Target& target_;
  const Deadline& deadline_;
  std::map<int, Session> sessions_;
  Effort effort_ = 0;
};

}  // namespace mpifuzz
