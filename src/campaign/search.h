// Runs generated cases in batches, and hands on the failures that no known pattern explains.
#pragma once

#include <mutex>

#include "src/campaign/guided_search.h"
#include "src/campaign/inbox.h"
#include "src/campaign/ledger.h"
#include "src/campaign/rotation.h"
#include "src/campaign/runner.h"
#include "src/campaign/schedule.h"
#include "src/case/errors.h"
#include "src/launch/slowness.h"

namespace mpifuzz {

struct SearchOptions {
  GeneratorOptions generator;
  int ranks = 0;  // 0 varies it.
  int least_ranks = 1;
  Setup setup;                   // Of all cases but those of tuned lanes.
  Strings transports;            // Or routes, for those lanes.
  std::optional<int64_t> cases;  // If set, each batch waits for triage, so that the run repeats exactly.
  std::vector<Case> seeds;       // Run first.
  std::vector<Case> slow_seeds;  // Run one by one, once the search is under way.
  GuidanceOptions guidance;
  int job = 0;  // Its place among the searches of a run.
  Cores cores{1};

  int64_t FirstCase() const { return int64_t{job} << 48; }
  WorldKind FirstWorld() const { return {std::max(ranks, least_ranks), false, setup}; }
};

struct SearchProgress {
  int64_t cases = 0, restarts = 0, setups = 0, refused_setups = 0, killed = 0, out_of_memory = 0;
  double first_case_s = 0;
  Counters counters;
  GuidanceStats guidance;

  SearchProgress& operator+=(const SearchProgress& more);
};

class Search {
 public:
  Search(SearchOptions options, Runner& runner, Transports& transports, const Coverage& coverage,
         Ledger& ledger, Inbox& inbox, Clock::time_point start)
      : options_(std::move(options)),
        schedule_(options_.generator, options_.ranks, options_.guidance.share, options_.least_ranks),
        rotation_(runner.target().tuning(), transports, options_.setup.route, options_.transports,
                  options_.generator.seed + options_.FirstCase()),
        runner_(runner),
        ledger_(ledger),
        inbox_(inbox),
        start_(start),
        guided_(options_.guidance, runner, coverage, options_.setup,
                [this](const Case& c, auto&... failure) { return Report(c, options_.setup, failure...); }) {}

  // Until the cases are done or the runner's deadline passes.
  // Between turns it calls `help`, which gives whether it had anything to do.
  void Run(const std::function<bool()>& help);

  // From any thread.
  SearchProgress progress() const;

 private:
  struct Recipe;

  bool PassOver(const WorldKind& world, const Refused& refusal);
  void RunSeed(const Case& seed);
  void RunAlone(const Case& c);
  // These give the first case that did not run.
  int64_t TakeTurn(Lane& lane, int64_t first, int64_t end);
  int64_t RunCases(Lane& lane, const WorldKind& world, int64_t first, int64_t end);
  int64_t RunBatch(const std::shared_ptr<const Recipe>& recipe, int64_t first, int64_t end);

  Seconds TimeForBatch(const Recipe& recipe, const Session& session) const;
  double Slowness() const;
  double MoveInto(const WorldKind& world);
  GeneratorOptions GenerationFor(const Lane& lane, const Setup& setup) const;
  double TimeSpent() const;
  void RestartIfDistrusted(int64_t next_case);
  // These give whether nothing known explains the failure.
  bool Report(const Case& c, const Setup& setup, const Failure& failure, const Session& world);
  bool Report(Sighting sighting, const Session& world);
  void Publish(int64_t more_cases);
  double Now() const { return Seconds(Clock::now() - start_).count(); }

  const SearchOptions options_;
  const bool restarts_are_costly_ = !options_.cases && MachineSlowness() > 1;
  Schedule schedule_;
  Rotation rotation_;
  Runner& runner_;
  Ledger& ledger_;
  Inbox& inbox_;
  const Clock::time_point start_;
  GuidedSearch guided_;
  Effort effort_ = 0;  // Of the batches.
  int64_t distrust_ = 0, next_restart_case_ = 0, setups_ = 0, refused_setups_ = 0, killed_ = 0;
  mutable std::mutex mutex_;
  SearchProgress progress_;
};

}  // namespace mpifuzz
