#include "src/campaign/search.h"

#include <algorithm>

#include "src/case/errors.h"
#include "src/generate/generator.h"
#include "src/model/append.h"
#include "src/steer/step_traits.h"
#include "src/wire/case_codec.h"

namespace mpifuzz {
namespace {

// Short batches at first, so that a short run learns its patterns early.
constexpr int kEarlyTurns = 6, kShortBatchCases = 32;
constexpr int64_t kCasesBetweenRestarts = 4'000;
constexpr double kMostShareOfHelping = 0.45;
// Of launches and of large cases. Helping as much as ever would leave no time to get beyond the shallow bugs.
constexpr double kSlownessOfSanitized = 4;
// Of the time, for the seeds that are too slow to run at the start.
constexpr double kShareOfSlowSeeds = 0.02, kSlowSeedWait = 60;

// The case that the ranks derive.
Case Derive(const GeneratorOptions& options, const std::vector<Traits>& avoided, int64_t index, int ranks) {
  Case c;
  Generator(options).Generate(index, ranks, c);
  TraitFinder().Steer(c, avoided);
  return c;
}

}  // namespace

SearchProgress Search::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Search::Publish(int64_t more_cases) {
  const std::scoped_lock lock(mutex_);
  progress_ = {progress_.cases + more_cases, runner_.restarts(), progress_.first_case_s, runner_.counters(),
               options_.guidance.share > 0 ? guided_.stats() : GuidanceStats()};
  if (progress_.first_case_s == 0 && more_cases > 0) progress_.first_case_s = Now();
}

// A run of so many cases must not depend on a clock.
double Search::TimeSpent() const {
  return options_.cases ? static_cast<double>(effort_ + runner_.effort()) / 1e6 : Now();
}

void Search::Run(const std::function<bool()>& help) {
  const int64_t end = options_.cases.value_or(INT64_MAX);
  const double slowness = runner_.target().library().sanitizers().Any() ? kSlownessOfSanitized : 1;
  const double share_of_helping = kMostShareOfHelping / slowness;
  schedule_.PostponeSlowLanes(slowness);
  try {
    for (const Case& seed : options_.seeds) RunSeed(seed);
    auto slow_seed = options_.slow_seeds.begin();
    double slow_seed_due_s = kSlowSeedWait * slowness, helped_s = 0;
    for (int64_t first = options_.first_case; first < end;) {
      Lane& lane = schedule_.Next();
      // An engine, the driver and a lone rank only ever take turns, which is quickest on one core.
      const bool in_turns = lane.guided && lane.ranks[0] == 1;
      runner_.Confine(inbox_.Idle() && !in_turns ? options_.cores.all() : options_.cores.for_search());
      const double started_s = TimeSpent();
      if (!options_.cases && helped_s < share_of_helping * started_s && !runner_.deadline().Passed() &&
          help()) {
        helped_s += TimeSpent() - started_s;
        continue;
      }
      if (slow_seed != options_.slow_seeds.end() && started_s > slow_seed_due_s) {
        RunSeed(*slow_seed++);
        slow_seed_due_s += (TimeSpent() - started_s) / kShareOfSlowSeeds;
        continue;
      }
      ++lane.turns;
      const int64_t kept_before = guided_.stats().corpus;
      const int size = lane.turns <= kEarlyTurns && lane.keeps_ranks
                           ? std::min(kShortBatchCases, lane.batch_cases)
                           : lane.batch_cases;
      first = TakeTurn(lane, first, first + std::min<int64_t>(size, end - first));
      schedule_.Charge(lane, TimeSpent() - started_s, guided_.stats().corpus - kept_before);
    }
  } catch (const TimeUp&) {
    Publish(0);
  }
  guided_.Stop();
  runner_.CloseAll();
}

void Search::RunSeed(const Case& seed) {
  if (options_.cases) inbox_.Hold();
  RunAlone(seed);
  if (seed.ranks > kUsualRanks) runner_.WorldFor(seed).Stop();
  if (options_.cases) inbox_.ReleaseAndWait();
}

void Search::RunAlone(const Case& c) {
  if (c.steps.empty() || !FirstMissing(c, options_.generator.capabilities).empty()) return;
  if (HasMark(c, Mark::kThread) && !runner_.CapabilitiesOf(c).threads) {
    if (options_.generator.features.forced.Has(Feature::kThreads))
      throw SetupError("the library does not grant MPI_THREAD_MULTIPLE");
    return;
  }
  const std::optional<FailedCase> failed = runner_.Run(c, kSearchHangLimit);
  const Session& world = runner_.WorldFor(c);
  for (const Failure& warning : world.warnings()) Report(c, warning, world);
  if (failed) Report(c, failed->failure, world);
}

void Search::RestartIfDistrusted(int64_t next_case) {
  if (ledger_.distrust() == distrust_ || next_case < next_restart_case_) return;
  distrust_ = ledger_.distrust();
  next_restart_case_ = next_case + kCasesBetweenRestarts;
  runner_.StopAll();
}

// Gives the first case that did not run.
int64_t Search::TakeTurn(const Lane& lane, int64_t first, int64_t end) {
  runner_.deadline().ThrowIfPassed();
  RestartIfDistrusted(first);
  const int ranks = lane.ranks[(lane.turns - 1) % lane.ranks.size()];
  GeneratorOptions generation = options_.generator;
  generation.theme = lane.theme;
  const auto avoided = std::make_shared<std::vector<Traits>>(inbox_.Suspects());
  std::ranges::copy(ledger_.Avoided(), std::back_inserter(*avoided));
  avoided->resize(std::min<size_t>(avoided->size(), kMaxAvoided));

  const Counters before = runner_.counters();
  const double started_s = Now();
  if (options_.cases) inbox_.Hold();
  // These need ranks that were started for them.
  if (lane.theme == Theme::kThreads || lane.theme == Theme::kLifecycle) {
    for (int64_t index = first; index < end; ++index) RunAlone(Derive(generation, *avoided, index, ranks));
  } else if (lane.guided) {
    generation.seed += options_.first_case;
    end = first + guided_.TakeTurn(generation, ranks, *avoided, end - first);
  } else {
    end = RunBatch(generation, avoided, first, end, ranks);
  }
  const Counters after = runner_.counters();
  const Effort transfers = (after.transfers - before.transfers) * kEffortOfTransfer *
                           (lane.theme == Theme::kDatatypes ? 1 : 2 * ranks);
  const Effort effort = (end - first) * kEffortOfCase * (lane.theme == Theme::kDatatypes ? 1 : 4 * ranks) +
                        transfers + (after.payload_bytes - before.payload_bytes) / kBytesPerEffort;
  ledger_.Earn(options_.cases ? effort : EffortOf(Seconds(Now() - started_s)));
  effort_ += effort;
  Publish(end - first);
  if (!lane.keeps_ranks) runner_.Restart(ranks);
  if (options_.cases) inbox_.ReleaseAndWait();
  return end;
}

int64_t Search::RunBatch(const GeneratorOptions& generation,
                         const std::shared_ptr<std::vector<Traits>>& avoided, int64_t first, int64_t end,
                         int ranks) {
  Session& session = runner_.World(ranks);
  Batch batch{generation, first, end, static_cast<int>(avoided->size()), {}};
  std::ranges::copy(*avoided, batch.avoided.begin());
  const BatchResult result = session.Run(batch, kSearchHangLimit, options_.cases.has_value());
  std::vector<Failure> failures = session.warnings();
  Append(failures, result.failures);
  for (const Failure& failure : failures) {
    const auto make_case = [generation, avoided, index = failure.case_index, ranks] {
      return Derive(generation, *avoided, index, ranks);
    };
    if (failure.fatal) effort_ += kEffortOfLaunch;
    Report({.make_case = make_case, .failure = failure, .diagnosis = Diagnose(make_case(), failure)},
           session);
  }
  return result.end_case;
}

bool Search::Report(const Case& c, const Failure& failure, const Session& world) {
  // Thousands may wait for triage.
  std::string bytes;
  Encode(c, bytes);
  const auto make_case = [bytes = std::move(bytes)] {
    Case decoded;
    Decode(bytes, decoded);
    return decoded;
  };
  return Report({.make_case = make_case, .failure = failure, .diagnosis = Diagnose(c, failure)}, world);
}

bool Search::Report(Sighting sighting, const Session& world) {
  const Failure& failure = sighting.failure;
  const Effort cost = kEffortOfFailure + (failure.fatal ? kEffortOfLaunch : 0) +
                      (failure.kind == Failure::kHang ? EffortOf(kSearchHangLimit) : 0);
  if (ledger_.Attribute(sighting.diagnosis, cost)) {
    sighting.recheck = ledger_.StartRecheck(sighting.diagnosis);
    if (!sighting.recheck) return false;
  }
  sighting.last_words = Failure::IsReport(failure.kind) ? world.StacksOf(failure)
                        : failure.fatal                 ? world.last_words()
                                                        : "";
  sighting.seen_s = Now();
  const bool is_new = !sighting.recheck;
  inbox_.Put(std::move(sighting));
  return is_new;
}

}  // namespace mpifuzz
