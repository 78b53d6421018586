#include "src/campaign/campaign.h"

#include <algorithm>
#include <deque>
#include <future>
#include <utility>

#include "src/campaign/heritage.h"
#include "src/campaign/keeping.h"
#include "src/campaign/run_stats.h"
#include "src/campaign/timeline.h"
#include "src/campaign/triage.h"
#include "src/case/errors.h"
#include "src/steer/step_traits.h"
#include "src/wire/system_counters.h"

namespace mpifuzz {
namespace {

constexpr std::chrono::milliseconds kTick{50};
// docs/figures.md has the measurements.
constexpr double kShareGuidedByEdges = 0.7, kShareGuidedByFeatures = 0.2;
// Of triage's time, for trying findings again while failures wait. The first two minutes go to finding them.
constexpr double kShareOfRates = 0.15;
constexpr double kShareOfRatesWhenIdle = 0.05;  // The search can use that core too.
constexpr Seconds kTimeBeforeRates{120};
constexpr int kRunsWithoutClock = 2;

bool Ready(const std::future<void>& future, std::chrono::milliseconds wait = {}) {
  return future.wait_for(wait) == std::future_status::ready;
}

// Proves the transport that was asked for, and sets the search to it.
CampaignOptions Routed(CampaignOptions options, const Target& target, Transports& transports) {
  SearchOptions& search = options.search;
  if (IsRouteName(options.transport)) {
    search.setup.route = transports.Choose(options.transport);
    search.transports = {options.transport};
    search.least_ranks = 2;
  } else if (target.leaves_choice()) {
    if (search.generator.features.forced.Has(Feature::kSettings))
      throw InputError(
          "--only settings needs --transport shm, tcp or ib here: the site's settings are left alone");
    search.generator.features.allowed.Set(Feature::kSettings, false);
  } else if (search.ranks != 1) {
    // Verbs would listen where other machines can reach.
    search.transports = {"shm", "tcp"};
  }
  for (std::vector<Case>* seeds : {&search.seeds, &search.slow_seeds}) {
    for (Case& seed : *seeds) {
      if (!options.transport.empty() || TransportOf(seed.setup.route) == "ib") seed.setup.route = "";
      try {
        transports.Adopt(seed.setup);
      } catch (const Refused&) {
        seed.setup = {};
      }
      if (seed.setup.route.empty()) seed.setup.route = search.setup.route;
      TraitFinder().Steer(seed, target.tuning().Excluded(seed.setup));
    }
  }
  return options;
}

class Campaign {
 public:
  Campaign(const Target& target, CampaignOptions options, const Observer& observer)
      : target_(target), options_(Routed(std::move(options), target, transports_)), observer_(observer) {
    SearchOptions search = options_.search;
    search.generator = Generation();
    // A run of so many cases repeats, in any folder.
    if (!search.cases || !options_.worker.empty())
      search.generator.seed = membership_.Varied(search.generator.seed);
    search.cores = cores_;
    Guide(search.guidance);
    for (; search.job < (search.cases ? 1 : options_.jobs); ++search.job) {
      searches_.emplace_back(search,
                             search.job == 0 ? search_runners_[0]
                                             : search_runners_.emplace_back(target, search_end_, &coverage_),
                             transports_, coverage_, ledger_, inbox_, options_.start);
      search.seeds.clear();
      search.slow_seeds.clear();
    }
  }

  CampaignResult Run() {
    std::optional<Seconds> time = options_.time;
    if (time) *time -= membership_.time_spent();
    keeping_.Save(FullStats());
    observer_.started({facts_, out_, time, membership_.earlier_runs(), keeping_.inherited().size()});
    if (time) search_end_.NoLaterThan(*time - (Clock::now() - options_.start));
    std::exception_ptr error;
    try {
      Work();
    } catch (const SetupError&) {
      // A batch system that ends the job also refuses its launches.
      if (observer_.interrupts() == 0) error = std::current_exception();
    } catch (...) {
      error = std::current_exception();
    }
    Announce();
    timeline_.Offer(CurrentStats(), ledger_.FindingCount(), true);
    CampaignResult result = Result();
    result.coverage =
        keeping_.End(result.stats, observer_.interrupts() > 0 ? kFinishTimeAfterInterrupt : kFinishTime);
    // A run that repeats leaves the same counts in any folder.
    if (options_.search.cases && options_.worker.empty()) out_.Save(result.stats);
    if (error) std::rethrow_exception(error);
    return result;
  }

 private:
  void Work() {
    ShunBaseline();
    // A run of so many cases must not depend on how soon this is done.
    if (options_.search.cases) {
      Runner runner(target_, triage_end_);
      TryBaseline(runner);
    }
    // The searches then do its work, until they end.
    if (cores_.taken_in_turns()) inbox_.Hold();
    std::future<void> triage = std::async(std::launch::async, [this] { RunTriage(); });
    std::vector<std::future<void>> searches;
    searches.reserve(searches_.size());
    for (Search& search : searches_)
      searches.push_back(std::async(std::launch::async, [this, &search] { RunSearch(search); }));
    try {
      const auto any_ended = [&] {
        return Ready(triage) ||
               std::ranges::any_of(searches, [](const auto& search) { return Ready(search); });
      };
      while (!Ready(searches[0], kTick) && !any_ended() && !search_end_.Passed()) Tick(false);
      Finish(kFinishTime);
      for (const std::future<void>& search : searches) {
        while (!Ready(search, kTick)) Tick(true);
      }
      inbox_.Close();
      while (!Ready(triage, kTick)) Tick(true);
    } catch (...) {
      Finish(Seconds::zero());
      inbox_.Close();
      throw;
    }
    for (std::future<void>& search : searches) search.get();
    triage.get();
  }

  void Guide(GuidanceOptions& guidance) const {
    if (options_.strategy == Strategy::kRandom) return;
    guidance.engine = options_.strategy == Strategy::kAfl ? EngineKind::kAfl : EngineKind::kLibFuzzer;
    guidance.share = options_.strategy != Strategy::kMix ? 1
                     : coverage_.EdgeCount() > 0         ? kShareGuidedByEdges
                                                         : kShareGuidedByFeatures;
  }

  GeneratorOptions Generation() const {
    GeneratorOptions generation = options_.search.generator;
    generation.capabilities = facts_.capabilities;
    return generation;
  }

  Triage NewTriage(Runner& runner) {
    if (!options_.search.cases) runner.UseClock();
    return {runner, triage_context_};
  }

  void Publish(const Finding& finding) {
    if (!keeping_.Publish(finding)) return;
    const std::scoped_lock lock(mutex_);
    unannounced_.push_back(finding);
  }

  void ShunBaseline() {
    std::vector<Pattern> patterns;
    for (const Baseline::Entry& entry : baseline_.entries()) patterns.append_range(entry.patterns);
    ledger_.Shun(std::move(patterns));
  }

  // No failure is examined before this is done. Those that there is no time to try count as known.
  void TryBaseline(Runner& runner) {
    std::call_once(trying_baseline_, [&] {
      std::vector<Baseline::Entry> entries = baseline_.entries();
      try {
        for (size_t i = 0; i < entries.size() && !hurry_.Passed(); ++i)
          entries[i] = baseline_.Try(i, transports_, runner);
      } catch (const TimeUp&) {
        hurry_.NoLaterThan(Seconds::zero());
      }
      for (Baseline::Entry& entry : entries) {
        if (!entry.Counts()) continue;
        entry.record.hits = 0;
        const size_t index = ledger_.Add(entry.record, true);
        for (const Pattern& pattern : entry.patterns) ledger_.AddPattern(index, pattern, true);
      }
      ledger_.Shun({});
      baseline_tried_ = true;
    });
  }

  void RunTriage() {
    Runner runner(target_, triage_end_);
    // In a run of so many cases, the search waits for triage.
    if (!options_.search.cases) runner.Confine(cores_.ForTriage());
    Triage triage = NewTriage(runner);
    try {
      TryBaseline(runner);
      for (Seconds measuring{};;) {
        const Clock::time_point now = Clock::now();
        const bool is_due = measuring < kShareOfRates * (now - options_.start - kTimeBeforeRates),
                   is_idle = inbox_.WouldWait();
        const bool may_try = !options_.search.cases && !search_end_.Passed() && !cores_.taken_in_turns();
        const bool has_room = is_idle && !cores_.AreAllSearching() &&
                              measuring < kShareOfRatesWhenIdle * (now - options_.start);
        if (may_try && (((is_due || is_idle) && heritage_.TryNext(transports_, runner, inbox_)) ||
                        ((is_due || has_room) && triage.MeasureOne()))) {
          measuring += Clock::now() - now;
        } else if (std::optional<Sighting> sighting = inbox_.Take()) {
          triage.Work(inbox_, std::move(*sighting));
        } else {
          break;
        }
      }
    } catch (...) {
      inbox_.Close();
      throw;
    }
    triage.Finish();
  }

  // More failures are of no use while many wait, so a search then spends much of its time on those.
  void RunSearch(Search& search) {
    Runner runner(target_, triage_end_);
    Triage triage = NewTriage(runner);
    if (!cores_.taken_in_turns()) triage.LeaveLongWork();
    const auto help = [&] {
      std::optional<Sighting> sighting = baseline_tried_ ? inbox_.TakeIfBehind() : std::nullopt;
      if (sighting) triage.Work(inbox_, std::move(*sighting));
      return sighting.has_value();
    };
    search.Run(help);
    while (help()) {
    }
    triage.Finish();
  }

  void Finish(Seconds time) {
    search_end_.NoLaterThan(Seconds::zero());
    hurry_.NoLaterThan(time);
    triage_end_.NoLaterThan(2 * time);
  }

  void Tick(bool finishing) {
    if (const int interrupts = observer_.interrupts(); interrupts > 0 || keeping_.HasFailed())
      Finish(interrupts > 1 ? Seconds::zero() : kFinishTimeAfterInterrupt);
    Announce();
    const Stats stats = CurrentStats();
    if (!finishing) timeline_.Offer(stats, ledger_.FindingCount());
    observer_.tick(stats, ledger_.FindingCount(), finishing);
    keeping_.Tick([&] { return FullStats(); });
  }

  void Announce() {
    const std::scoped_lock lock(mutex_);
    for (const Finding& finding : unannounced_) observer_.found(finding);
    unannounced_.clear();
  }

  Stats CurrentStats() const {
    SearchProgress progress = searches_[0].progress();
    for (size_t job = 1; job < searches_.size(); ++job) progress += searches_[job].progress();
    return StatsOf(progress, coverage_, options_.start);
  }

  Stats FullStats() const {
    Stats stats = CurrentStats();
    stats.library = facts_.name;
    stats.engine = NameOf(options_.strategy);
    stats.seed = options_.search.generator.seed;
    stats.transport = !options_.transport.empty() ? TransportOf(options_.transport)
                      : target_.leaves_choice()   ? "native"
                                                  : "mixed";
    stats.proofs = transports_.proofs();
    if (options_.transport == "self")
      stats.proofs = {{.route = "self", .library_report = {"MPI_COMM_WORLD has one rank"}}};
    if (packets_at_start_) stats.device_packets = VerbsPacketsSent() - *packets_at_start_;
    stats.timeline = timeline_.samples();
    stats.baseline = StatusOf(baseline_.entries(), ledger_.Findings(true));
    return stats;
  }

  CampaignResult Result() const {
    CampaignResult result{FullStats(), ledger_.Findings(), StatusOf(heritage_.entries(), {})};
    for (Finding& finding : result.findings) {
      const auto earlier = std::ranges::find(keeping_.inherited(), finding.id, &Finding::id);
      if (earlier != keeping_.inherited().end()) finding.hits += earlier->hits;
    }
    return result;
  }

  const Target& target_;
  Transports transports_{target_};
  const CampaignOptions options_;
  const Observer& observer_;
  const Cores cores_{options_.search.cases ? 1 : options_.jobs};
  Deadline search_end_, hurry_, triage_end_;
  const Coverage coverage_;
  std::deque<Runner> search_runners_;
  Comparison comparison_{options_.compared, triage_end_};
  const LibraryFacts facts_ = search_runners_.emplace_back(target_, search_end_, &coverage_)
                                  .World(options_.search.FirstWorld())
                                  .Facts();

  const OutDir out_{options_.out.empty() ? OutDir::DefaultFor(facts_.name) : options_.out, facts_.name};
  Membership membership_{out_, options_.worker, facts_.name};
  const Breadth breadth_{Generation(), options_.search.ranks, options_.search.least_ranks};
  Ledger ledger_{breadth_};
  Keeping keeping_{{out_, membership_, ledger_, coverage_,
                    options_.strategy == Strategy::kRandom ? nullptr : options_.search.guidance.pool.get(),
                    !options_.search.cases},
                   target_.tuning(),
                   options_.baseline};
  Heritage heritage_{keeping_.inherited(), target_, ledger_};
  Inbox inbox_{breadth_, cores_.taken_in_turns()};
  std::deque<Search> searches_;
  KnownBugs known_bugs_{target_, transports_};
  Baseline baseline_{options_.baseline, target_};
  std::once_flag trying_baseline_;
  std::atomic<bool> baseline_tried_ = false;
  const TriageContext triage_context_{ledger_,
                                      known_bugs_,
                                      comparison_,
                                      hurry_,
                                      [this](const Finding& finding) { Publish(finding); },
                                      options_.search.cases ? kRunsWithoutClock : 1,
                                      keeping_.division(),
                                      [this] { keeping_.PickUp(); }};
  Timeline timeline_;

  // Of the devices of this machine, if the ranks use them.
  const std::optional<int64_t> packets_at_start_ =
      TransportOf(options_.transport) == "ib" && !target_.leaves_choice() ? std::optional(VerbsPacketsSent())
                                                                          : std::nullopt;

  std::mutex mutex_;
  std::vector<Finding> unannounced_;
};

}  // namespace

CampaignResult RunCampaign(const Target& target, CampaignOptions options, const Observer& observer) {
  if (!options.out.empty()) OutDir::RequireLibrary(options.out, target.name());
  return Campaign(target, std::move(options), observer).Run();
}

}  // namespace mpifuzz
