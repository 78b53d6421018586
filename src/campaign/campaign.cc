#include "src/campaign/campaign.h"

#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <future>
#include <set>
#include <utility>

#include "src/campaign/baseline.h"
#include "src/campaign/coverage_record.h"
#include "src/campaign/timeline.h"
#include "src/campaign/triage.h"
#include "src/case/errors.h"
#include "src/model/append.h"
#include "src/report/markdown.h"
#include "src/report/summary.h"
#include "src/steer/step_traits.h"
#include "src/wire/system_counters.h"

namespace mpifuzz {
namespace {

constexpr std::chrono::milliseconds kTick{50};
constexpr std::chrono::seconds kSaveInterval{5};
// docs/figures.md has the measurements.
constexpr double kShareGuidedByEdges = 0.7, kShareGuidedByFeatures = 0.2;
// Of triage's time, for the rates of findings while failures wait. The first minute goes to finding them.
constexpr double kShareOfRates = 0.25;
constexpr Seconds kTimeBeforeRates{45};
constexpr int kRunsWithoutClock = 2;
constexpr int64_t kCasesPerJob = int64_t{1} << 48;

// Counts a child once it has ended, and with it all that its keeper has reaped.
double CpuSeconds() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
      seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  }
  return seconds;
}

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
      : target_(target),
        options_(Routed(std::move(options), target, transports_)),
        observer_(observer),
        facts_(search_runners_.emplace_back(target, search_end_, &coverage_)
                   .World(options_.search.FirstWorld())
                   .Facts()),
        out_(options_.out.empty() ? OutDir::DefaultFor(facts_.name) : options_.out, facts_.name),
        breadth_(Generation(), options_.search.ranks, options_.search.least_ranks) {
    SearchOptions search = options_.search;
    search.generator = Generation();
    search.cores = cores_;
    Guide(search.guidance);
    for (int job = 0; job < (search.cases ? 1 : options_.jobs); ++job) {
      searches_.emplace_back(
          search,
          job == 0 ? search_runners_[0] : search_runners_.emplace_back(target, search_end_, &coverage_),
          transports_, coverage_, ledger_, inbox_, options_.start);
      search.first_case += kCasesPerJob;
      search.seeds.clear();
      search.slow_seeds.clear();
    }
  }

  CampaignResult Run() {
    out_.Save(CurrentStats());
    observer_.started(facts_, out_);
    if (options_.time) search_end_.NoLaterThan(*options_.time - (Clock::now() - options_.start));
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
    Announce();
    timeline_.Offer(CurrentStats(), ledger_.FindingCount(), true);
    const Stats stats = Save();
    SaveSummaries(out_, stats, StillKnown());
    for (std::future<void>& search : searches) search.get();
    triage.get();
    return {stats, ledger_.Findings(),
            record_.SaveReport(facts_.name,
                               observer_.interrupts() > 0 ? kFinishTimeAfterInterrupt : kFinishTime)};
  }

 private:
  void Guide(GuidanceOptions& guidance) const {
    if (options_.strategy == Strategy::kRandom) return;
    guidance.engine = options_.strategy == Strategy::kAfl ? EngineKind::kAfl : EngineKind::kLibFuzzer;
    guidance.share = options_.strategy != Strategy::kMix ? 1
                     : coverage_.EdgeCount() > 0         ? kShareGuidedByEdges
                                                         : kShareGuidedByFeatures;
    guidance.keep = [this](std::string_view text) { out_.SaveToCorpus(text); };
    for (const std::filesystem::path& file : OutDir::CorpusAt(out_.root()))
      guidance.AddToCorpus(ReadCase(file));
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
    const std::scoped_lock lock(mutex_);
    out_.Save(finding, MarkdownReport);
    if (published_.emplace(finding.id, finding.verdict).second) unannounced_.push_back(finding);
  }

  void ShunBaseline() {
    std::vector<Pattern> patterns;
    for (const Baseline::Entry& entry : baseline_.entries()) Append(patterns, entry.patterns);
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

  std::vector<Finding> StillKnown() const { return ledger_.Findings(true); }

  std::vector<BaselineStatus> StatusOfBaseline() const {
    std::map<std::string, int64_t> hits;
    for (const Finding& known : StillKnown()) hits[known.id] = known.hits;
    std::vector<BaselineStatus> statuses;
    for (const Baseline::Entry& entry : baseline_.entries()) {
      const Finding& record = entry.record;
      const bool seen = hits[record.id] > 0;
      statuses.push_back({record.id, record.kind, record.title, seen ? Standing::kStillFails : entry.standing,
                          hits[record.id]});
    }
    std::ranges::sort(statuses, {},
                      [](const BaselineStatus& one) { return std::pair(HarmRank(one.kind), one.id); });
    return statuses;
  }

  void RunTriage() {
    Runner runner(target_, triage_end_);
    // In a run of so many cases, the search waits for triage.
    if (!options_.search.cases) runner.Confine(cores_.for_triage());
    Triage triage = NewTriage(runner);
    try {
      TryBaseline(runner);
      for (Seconds measuring{};;) {
        const Clock::time_point now = Clock::now();
        const bool is_due =
            inbox_.WouldWait() || measuring < kShareOfRates * (now - options_.start - kTimeBeforeRates);
        if (!options_.search.cases && !search_end_.Passed() && !cores_.taken_in_turns() && is_due &&
            triage.MeasureOne()) {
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
    if (const int interrupts = observer_.interrupts(); interrupts > 0)
      Finish(interrupts > 1 ? Seconds::zero() : kFinishTimeAfterInterrupt);
    Announce();
    const Stats stats = CurrentStats();
    if (!finishing) timeline_.Offer(stats, ledger_.FindingCount());
    observer_.tick(stats, ledger_.FindingCount(), finishing);
    if (Clock::now() - last_save_ > kSaveInterval) Save();
  }

  void Announce() {
    const std::scoped_lock lock(mutex_);
    for (const Finding& finding : unannounced_) observer_.found(finding);
    unannounced_.clear();
  }

  Stats Save() {
    last_save_ = Clock::now();
    std::unique_lock lock(mutex_);
    for (const Finding& finding : ledger_.Findings()) {
      if (std::exchange(saved_hits_[finding.id], finding.hits) != finding.hits)
        out_.Save(finding, MarkdownReport);
    }
    lock.unlock();
    record_.SaveEdges();
    if (packets_at_start_) device_packets_ = VerbsPacketsSent() - *packets_at_start_;
    Stats stats = CurrentStats();
    stats.timeline = timeline_.samples();
    stats.baseline = StatusOfBaseline();
    out_.Save(stats);
    return stats;
  }

  Stats CurrentStats() const {
    SearchProgress progress = searches_[0].progress();
    for (size_t job = 1; job < searches_.size(); ++job) {
      const SearchProgress more = searches_[job].progress();
      progress.cases += more.cases;
      progress.restarts += more.restarts;
      progress.setups += more.setups;
      progress.refused_setups += more.refused_setups;
      progress.counters += more.counters;
      progress.guidance += more.guidance;
    }
    const Counters& counters = progress.counters;
    Stats stats{.library = facts_.name,
                .engine = std::string(NameOf(options_.strategy)),
                .seed = options_.search.generator.seed,
                .cases = progress.cases,
                .datatypes = counters.Commits(),
                .transfers = counters.transfers,
                .payload_bytes = counters.payload_bytes,
                .restarts = progress.restarts,
                .cpu_s = CpuSeconds(),
                .wall_s = Seconds(Clock::now() - options_.start).count(),
                .first_case_s = progress.first_case_s,
                .edges = coverage_.EdgeCount() > 0 ? std::optional(coverage_.ReachedCount()) : std::nullopt,
                .guidance = progress.guidance,
                .transport = !options_.transport.empty() ? std::string(TransportOf(options_.transport))
                             : target_.leaves_choice()   ? "native"
                                                         : "mixed",
                .proofs = transports_.proofs(),
                .device_packets = device_packets_,
                .setups = progress.setups,
                .refused_setups = progress.refused_setups};
    if (options_.transport == "self")
      stats.proofs = {{.route = "self", .library_report = {"MPI_COMM_WORLD has one rank"}}};
    for (int function = 0; function < kFunctionCount; ++function) {
      for (int form = 0; form < kFormCount; ++form) {
        const int64_t calls = counters.calls[function][form];
        if (calls > 0)
          stats.calls[NameOf(Call{static_cast<Function>(function), static_cast<Form>(form)})] = calls;
      }
    }
    return stats;
  }

  const Target& target_;
  Transports transports_{target_};
  const CampaignOptions options_;
  const Observer& observer_;
  const Cores cores_{options_.jobs};
  Deadline search_end_, hurry_, triage_end_;
  const Coverage coverage_;
  std::deque<Runner> search_runners_;

  Comparison comparison_{options_.compared, triage_end_};

  const LibraryFacts facts_;
  const OutDir out_;
  CoverageRecord record_{coverage_, out_};
  const Breadth breadth_;
  Ledger ledger_{breadth_};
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
                                      options_.search.cases ? kRunsWithoutClock : 1};
  Timeline timeline_;

  // Of the devices of this machine, if the ranks use them.
  const std::optional<int64_t> packets_at_start_ =
      TransportOf(options_.transport) == "ib" && !target_.leaves_choice() ? std::optional(VerbsPacketsSent())
                                                                          : std::nullopt;
  std::optional<int64_t> device_packets_;

  std::mutex mutex_;
  std::vector<Finding> unannounced_;
  std::set<std::pair<std::string, Verdict>> published_;
  std::map<std::string, int64_t> saved_hits_;
  Clock::time_point last_save_ = Clock::now();
};

}  // namespace

CampaignResult RunCampaign(const Target& target, CampaignOptions options, const Observer& observer) {
  return Campaign(target, std::move(options), observer).Run();
}

}  // namespace mpifuzz
