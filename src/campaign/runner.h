// Runs single cases, in a world of as many ranks as each needs.
#pragma once

#include <map>
#include <utility>

#include "src/campaign/effort.h"
#include "src/campaign/symptom.h"
#include "src/launch/session.h"

namespace mpifuzz {

// So ordinary that every working library passes it.
Case KnownGoodCase(int ranks);

// How many times longer than usual a call of this case may take, and be right.
int64_t PatienceWith(const Case& c, const Target& target);

// With those of a soak.
int64_t RunsOf(const Case& c);
// Of each further run, in a case that has several.
Effort EffortOfOneRun(const Case& c);

// For one thread.
class Runner {
 public:
  explicit Runner(const Target& target, const Deadline& deadline = Deadline::Never(),
                  const Coverage* coverage = nullptr)
      : target_(target), deadline_(deadline), coverage_(coverage) {}

  const Target& target() const { return target_; }
  const Deadline& deadline() const { return deadline_; }
  // Only the worlds of the last few setups are kept.
  Session& World(const WorldKind& kind);
  Session& World(int ranks) { return World(WorldKind{ranks}); }
  WorldKind KindOf(const Case& c);
  Session& WorldFor(const Case& c) { return World(KindOf(c)); }

  std::optional<FailedCase> Run(const Case& c, Seconds hang_limit);

  // Runs a case to see whether it fails as `model` did. A sanitizer's warning counts only if that is one, and
  // nothing else does then. Nothing fails under a setup that is refused.
  std::optional<FailedCase> RunLike(const Case& c, Seconds hang_limit, const Failure& model);

  // The last warning of the case that has just run, if it gave any.
  std::optional<FailedCase> LastWarning(const Case& c);

  // Leaves no state of a failed library behind for the next case. A warning counts as a failure.
  std::optional<FailedCase> RunIsolated(const Case& c, Seconds hang_limit = kConfirmHangLimit);

  void Restart(const WorldKind& kind);
  void RestartFor(const Case& c) { Restart(KindOf(c)); }
  // Ends its worlds for good.
  void Retire(const Setup& setup);
  void StopAll();
  void CloseAll();
  // The calling thread, its ranks and all that it starts from now on.
  void Confine(const cpu_set_t& cores);
  // Without a launch, if the case's world has ever run.
  const Capabilities& CapabilitiesOf(const Case& c) { return WorldFor(c).Facts().capabilities; }
  Counters counters() const;
  int64_t restarts() const;
  // Cases that Run did not blame on the library, and so let pass.
  int64_t out_of_memory() const { return out_of_memory_; }
  // Only differences mean anything.
  Effort effort() const { return by_clock_ ? EffortOf(Clock::now().time_since_epoch()) : effort_; }
  // Effort is then real time, which is fairer but does not repeat.
  void UseClock() { by_clock_ = true; }
  bool by_clock() const { return by_clock_; }
  void Charge(Effort effort) { effort_ += effort; }

 private:
  friend class Forking;

  bool ForksWork(int ranks);

  const Target& target_;
  const Deadline& deadline_;
  const Coverage* const coverage_;
  std::map<WorldKind, Session> sessions_;
  std::vector<Setup> setups_;  // Of the sessions; the one used last is last.
  Counters retired_counters_;
  int64_t retired_launches_ = 0, out_of_memory_ = 0;
  Effort effort_ = 0;
  bool by_clock_ = false, forking_ = false;
  std::map<int, bool> forks_work_;  // For one rank and for two.
  cpu_set_t cores_{};
};

// While it lives, the runner gives the cases that allow it to forked worlds, or does not; see WorldKind.
class Forking {
 public:
  Forking(Runner& runner, bool on) : runner_(runner), before_(std::exchange(runner.forking_, on)) {}
  ~Forking() { runner_.forking_ = before_; }
  Forking(const Forking&) = delete;
  Forking& operator=(const Forking&) = delete;

 private:
  Runner& runner_;
  bool before_;
};

}  // namespace mpifuzz
