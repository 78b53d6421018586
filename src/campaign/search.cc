#include "src/campaign/search.h"

#include <algorithm>

#include "src/campaign/blame.h"
#include "src/generate/generator.h"
#include "src/steer/step_traits.h"
#include "src/wire/case_codec.h"

namespace mpifuzz {
namespace {

// Short batches at first, so that a short run learns its patterns early.
constexpr int kEarlyTurns = 6, kShortBatchCases = 32;
constexpr int64_t kCasesBetweenRestarts = 4'000;
constexpr double kMostShareOfHelping = 0.35, kShareOfTriageInTurns = 0.4;
// Under an emulator one turn of triage can take this long, so it is not begun on credit.
constexpr double kLongTurnOfTriageS = 20;
// Of the time, for the seeds that are too slow to run at the start.
constexpr double kShareOfSlowSeeds = 0.02, kSlowSeedWait = 60;

// A tuned turn lasts this long, and at least as long as its launch.
constexpr double kLeastStayS = 0.3;

int RanksOfTurn(const Lane& lane) { return lane.ranks[(lane.turns - 1) % lane.ranks.size()]; }

// A library that cannot even do this is not meant to run under the setup, whatever a profile says.
Case PlainMessages(int ranks, const Setup& setup) {
  Case c{.ranks = ranks, .types = TypeTable(), .setup = setup};
  for (const int64_t bytes : {8, 4096}) {
    const Side side{{{bytes, TypeId::kCHAR}}};
    c.steps.emplace_back(Transfer{.verb = Carrier::kSend, .from = side, .into = side, .receiver = ranks - 1});
  }
  return c;
}

}  // namespace

// All that the cases of a turn depend on, apart from their numbers.
struct Search::Recipe {
  GeneratorOptions generation;
  std::vector<Traits> avoided;
  WorldKind world;

  // The case that the ranks derive.
  Case Derive(int64_t index) const {
    Case c{.types = TypeTable(), .setup = world.setup};
    Generator(generation).Generate(index, world.ranks, c);
    TraitFinder().Steer(c, avoided);
    return c;
  }
};

SearchProgress& SearchProgress::operator+=(const SearchProgress& more) {
  for (int64_t SearchProgress::* count :
       {&SearchProgress::cases, &SearchProgress::restarts, &SearchProgress::setups,
        &SearchProgress::refused_setups, &SearchProgress::killed, &SearchProgress::out_of_memory})
    this->*count += more.*count;
  counters += more.counters;
  guidance += more.guidance;
  return *this;
}

SearchProgress Search::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Search::Publish(int64_t more_cases) {
  const std::scoped_lock lock(mutex_);
  progress_ = {progress_.cases + more_cases,
               runner_.restarts(),
               setups_,
               refused_setups_,
               killed_,
               runner_.out_of_memory(),
               progress_.first_case_s,
               runner_.counters(),
               options_.guidance.share > 0 ? guided_.stats() : GuidanceStats()};
  if (progress_.first_case_s == 0 && more_cases > 0) progress_.first_case_s = Now();
}

// A run of so many cases must not depend on a clock.
double Search::TimeSpent() const {
  return options_.cases ? static_cast<double>(effort_ + runner_.effort()) / 1e6 : Now();
}

double Search::Slowness() const {
  return (runner_.target().library().sanitizers().Any() ? kSlownessOfSanitizers : 1) * MachineSlowness();
}

void Search::Run(const std::function<bool()>& help) {
  const int64_t end = options_.cases.value_or(INT64_MAX);
  // Helping as much as ever would leave no time to get beyond the shallow bugs.
  const double slowness = Slowness();
  const double share_of_helping =
      options_.cores.taken_in_turns() ? kShareOfTriageInTurns : kMostShareOfHelping / slowness;
  schedule_.PostponeSlowLanes(slowness);
  if (restarts_are_costly_)
    schedule_.PostponeLaunches(options_.FirstWorld().ranks,
                               runner_.World(options_.FirstWorld()).start_time().count());
  try {
    for (const Case& seed : options_.seeds) RunSeed(seed);
    auto slow_seed = options_.slow_seeds.begin();
    double slow_seed_due_s = kSlowSeedWait * slowness,
           helped_s = options_.cores.taken_in_turns() ? kLongTurnOfTriageS : 0;
    for (int64_t first = options_.FirstCase(); first < end;) {
      Lane& lane = schedule_.Next();
      // An engine, the driver and a lone rank only ever take turns, which is quickest on one core.
      const bool in_turns = lane.guided && lane.ranks[0] == 1;
      runner_.Confine(options_.cores.ForSearch(options_.job, inbox_.Idle() && !in_turns));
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
      first = TakeTurn(lane, first, end);
      schedule_.Charge(lane, TimeSpent() - started_s, guided_.stats().corpus - kept_before);
    }
  } catch (const TimeUp&) {
    Publish(0);
  }
  guided_.Stop();
  runner_.CloseAll();
}

// Counts ranks that did not start. False if the search cannot do without them.
bool Search::PassOver(const WorldKind& world, const Refused& refusal) {
  ++refused_setups_;
  const bool has_other_work = !world.setup.empty() || runner_.counters().transfers > 0;
  return refusal.dispensable && world != options_.FirstWorld() && has_other_work;
}

void Search::RunSeed(const Case& seed) {
  if (options_.cases) inbox_.Hold();
  try {
    RunAlone(seed);
  } catch (const Refused& refusal) {
    if (!PassOver(runner_.KindOf(seed), refusal)) throw;
  }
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
  for (const Failure& warning : world.warnings()) Report(c, c.setup, warning, world);
  if (failed) Report(c, c.setup, failed->failure, world);
}

void Search::RestartIfDistrusted(int64_t next_case) {
  if (ledger_.distrust() == distrust_ || next_case < next_restart_case_) return;
  distrust_ = ledger_.distrust();
  next_restart_case_ = next_case + kCasesBetweenRestarts;
  runner_.StopAll();
}

int64_t Search::TakeTurn(Lane& lane, int64_t first, int64_t end) {
  const WorldKind world{RanksOfTurn(lane), false,
                        lane.tuned ? rotation_.Next(lane, runner_.deadline()) : options_.setup};
  setups_ += lane.tuned ? 1 : 0;
  try {
    const double until_s = lane.tuned && lane.theme != Theme::kConnect ? MoveInto(world) : 0;
    do {
      first = RunCases(lane, world, first, end);
    } while (first < end && TimeSpent() < until_s);
    // Lanes share their ranks, and the one that loses them is to pay for the next.
    if (restarts_are_costly_ && IsEveryday(lane.theme) && lane.keeps_ranks && !lane.tuned)
      runner_.World(world).Start();
  } catch (const Refused& refusal) {
    if (!PassOver(world, refusal)) throw;
    // So that a run of so many cases ends, even if every setup is refused.
    first = std::min(first + 1, end);
    if (options_.cases) inbox_.ReleaseAndWait();
  }
  if (world.setup != options_.setup) {
    runner_.Retire(world.setup);
  } else if (!lane.keeps_ranks || world.ranks > std::max(kUsualRanks, options_.ranks)) {
    runner_.Restart(world);
  }
  return first;
}

// Starts its ranks, and gives the time until which to stay.
double Search::MoveInto(const WorldKind& world) {
  const double started_s = TimeSpent();
  if (!world.setup.empty() && world.setup != options_.setup &&
      runner_.Run(PlainMessages(world.ranks, world.setup), kConfirmHangLimit))
    throw Refused("plain messages fail");
  return TimeSpent() + std::max(kLeastStayS, TimeSpent() - started_s);
}

GeneratorOptions Search::GenerationFor(const Lane& lane, const Setup& setup) const {
  constexpr int64_t kMostFragments = 40'000, kLeastMemoryBytes = 4 << 20;
  GeneratorOptions generation = options_.generator;
  generation.theme = lane.theme;
  for (const Feature wild : {Feature::kStatus, Feature::kBottom, Feature::kLifetime, Feature::kEmpty,
                             Feature::kNegative, Feature::kUnpinned, Feature::kExotic, Feature::kDeep}) {
    if (lane.tame && !generation.features.forced.Has(wild)) generation.features.allowed.Set(wild, false);
  }
  // Each algorithm is in force for one short turn, which must be enough to try it.
  constexpr int kTurnsToOneOfAll = 4;
  if (lane.theme == Theme::kPrograms && RanksOfTurn(lane) > 2 && lane.turns % kTurnsToOneOfAll != 0 &&
      generation.features.allowed.Has(Feature::kCollective) &&
      std::ranges::contains(setup.settings, SettingKind::kAlgorithm, &Setting::kind)) {
    for (const Feature other :
         {Feature::kMessages, Feature::kPartitioned, Feature::kNeighbor, Feature::kTopology})
      generation.features.allowed.Set(other, generation.features.forced.Has(other));
  }
  const Tuning& tuning = runner_.target().tuning();
  const int64_t fragment_bytes = tuning.SmallestFragment(setup);
  // The usual limits are powers of two, which the generators favour in any case.
  if (setup.empty() && fragment_bytes == 0) return generation;
  const std::vector<int64_t> limits = tuning.LimitsInForce(setup);
  std::copy_n(limits.begin(), std::min(limits.size(), generation.limits_bytes.size()),
              generation.limits_bytes.begin());
  if (fragment_bytes > 0)
    generation.memory_bytes =
        std::min(generation.memory_bytes, std::max(kLeastMemoryBytes, fragment_bytes * kMostFragments));
  return generation;
}

int64_t Search::RunCases(Lane& lane, const WorldKind& world, int64_t first, int64_t end) {
  runner_.deadline().ThrowIfPassed();
  RestartIfDistrusted(first);
  const bool is_early = lane.turns <= kEarlyTurns && lane.keeps_ranks;
  end = first + std::min<int64_t>(end - first,
                                  is_early ? std::min(kShortBatchCases, lane.batch_cases) : lane.batch_cases);
  const int ranks = world.ranks;
  const Setup& setup = world.setup;
  const auto recipe = std::make_shared<Recipe>(
      Recipe{GenerationFor(lane, setup), runner_.target().tuning().Excluded(setup), world});
  // A restart costs as much as thousands of steps. Rare bugs are met only in the time that has none.
  const bool is_calm = !lane.guided && IsEveryday(lane.theme) && lane.calm_lead_s < 0;
  if (is_calm) recipe->avoided.append_range(ledger_.Hazards(setup));
  recipe->avoided.append_range(inbox_.Suspects());
  recipe->avoided.append_range(ledger_.Avoided(setup));
  recipe->avoided.resize(std::min<size_t>(recipe->avoided.size(), kMaxAvoided));

  const Counters before = runner_.counters();
  if (IsEveryday(lane.theme)) runner_.World(world).Start();
  const double started_s = Now(), spent_s = TimeSpent();
  if (options_.cases) inbox_.Hold();
  // These need ranks that were started for them.
  if (lane.theme == Theme::kThreads || lane.theme == Theme::kLifecycle || lane.theme == Theme::kConnect) {
    for (int64_t index = first; index < end; ++index) RunAlone(recipe->Derive(index));
  } else if (lane.guided) {
    recipe->generation.seed += options_.FirstCase();
    end = first + guided_.TakeTurn(recipe->generation, ranks, recipe->avoided, end - first);
  } else {
    end = RunBatch(recipe, first, end);
  }
  const Counters after = runner_.counters();
  const Effort transfers = (after.transfers - before.transfers) * kEffortOfTransfer *
                           (lane.theme == Theme::kDatatypes ? 1 : 2 * ranks);
  const Effort effort = (end - first) * kEffortOfCase * (lane.theme == Theme::kDatatypes ? 1 : 4 * ranks) +
                        transfers + (after.payload_bytes - before.payload_bytes) / kBytesPerEffort;
  ledger_.Earn(options_.cases ? effort : EffortOf(Seconds(Now() - started_s)));
  effort_ += effort;
  const bool needs_launch = !options_.cases && !runner_.World(world).running();
  lane.calm_lead_s += (is_calm ? 1 : -1) * (TimeSpent() - spent_s +
                                            (needs_launch ? runner_.World(world).start_time().count() : 0));
  Publish(end - first);
  if (options_.cases) inbox_.ReleaseAndWait();
  return end;
}

// Some settings slow a library a hundredfold, and so does sharing a core. One batch would then take the time
// of all other lanes.
Seconds Search::TimeForBatch(const Recipe& recipe, const Session& session) const {
  constexpr Seconds kLimitOfCrawling{2}, kLeastLimit{10};
  constexpr double kMostShareOfRun = 0.1;
  constexpr int kLaunchesOfLimit = 4;
  const Theme theme = recipe.generation.theme;
  const bool may_crawl =
      theme == Theme::kLeaks || (IsEveryday(theme) && recipe.world.setup != options_.setup);
  if (options_.cases || theme == Theme::kGiant) return Seconds::max();
  const Seconds limit =
      may_crawl ? kLimitOfCrawling : std::max(kLeastLimit, Seconds(kMostShareOfRun * Now()));
  return std::max(limit * Slowness(), kLaunchesOfLimit * session.start_time());
}

int64_t Search::RunBatch(const std::shared_ptr<const Recipe>& recipe, int64_t first, int64_t end) {
  Session& session = runner_.World(recipe->world);
  Batch batch{recipe->generation, first, end, static_cast<int>(recipe->avoided.size()), {}};
  std::ranges::copy(recipe->avoided, batch.avoided.begin());
  const BatchResult result =
      session.Run(batch, kSearchHangLimit, options_.cases.has_value(), TimeForBatch(*recipe, session));
  std::vector<Failure> failures = session.warnings();
  failures.append_range(result.failures);
  for (const Failure& failure : failures) {
    const auto make_case = [recipe, index = failure.case_index] { return recipe->Derive(index); };
    if (failure.fatal) effort_ += kEffortOfLaunch;
    Report({.make_case = make_case, .failure = failure, .diagnosis = Diagnose(make_case(), failure)},
           session);
  }
  return result.end_case;
}

bool Search::Report(const Case& c, const Setup& setup, const Failure& failure, const Session& world) {
  // Thousands may wait for triage.
  std::string bytes;
  Encode(c, bytes);
  const auto make_case = [bytes = std::move(bytes), setup] {
    Case decoded{.types = TypeTable(), .setup = setup};
    Decode(bytes, decoded);
    return decoded;
  };
  Sighting sighting{.make_case = make_case, .failure = failure, .diagnosis = Diagnose(c, failure)};
  sighting.diagnosis.setup = setup;
  return Report(std::move(sighting), world);
}

bool Search::Report(Sighting sighting, const Session& world) {
  const Failure& failure = sighting.failure;
  const Effort cost = kEffortOfFailure + (failure.fatal ? kEffortOfLaunch : 0) +
                      (failure.kind == Failure::kHang ? EffortOf(kSearchHangLimit) : 0);
  if (IsForLackOfMemory(failure)) {
    const Case c = sighting.make_case();
    const int64_t out_of_memory = runner_.out_of_memory();
    const std::optional<FailedCase> again = runner_.Run(c, kSearchHangLimit);
    killed_ += !again && runner_.out_of_memory() == out_of_memory ? 1 : 0;
    if (!again) return false;
    sighting.failure = again->failure;
    sighting.diagnosis = again->diagnosis;
  }
  if (ledger_.Attribute(sighting.diagnosis, cost)) {
    sighting.recheck = ledger_.StartRecheck(sighting.diagnosis);
    if (!sighting.recheck) return false;
  }
  sighting.last_words = Failure::IsReport(failure.kind) ? world.StacksOf(failure)
                        : failure.fatal                 ? world.last_words()
                                                        : "";
  sighting.past = world.PastOf(failure, sighting.diagnosis.call);
  sighting.seen_s = Now();
  const bool is_new = !sighting.recheck;
  inbox_.Put(std::move(sighting));
  return is_new;
}

}  // namespace mpifuzz
