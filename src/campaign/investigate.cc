#include "src/campaign/investigate.h"

#include <algorithm>

#include "src/campaign/recall.h"
#include "src/case/workload.h"
#include "src/reduce/draft.h"
#include "src/reduce/drop_settings.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

constexpr Effort kEffortOfCandidateLoop = 3'000'000;

constexpr size_t kMaxTrailCases = 32;
constexpr int64_t kLongWindow = 3000;  // Of runs, to prove a leak.

// Bounds are computed by each constructor's own code, so a list of blocks and a stride that give the same
// wrong answer may do so for different reasons.
bool ChangesConstructorFamily(const Traits& before, const Traits& after) {
  const int strided = Bit(Trait::kStrided), listed = Bit(Trait::kListed);
  return (before[listed] && !before[strided] && after[strided]) ||
         (before[strided] && !before[listed] && after[listed]);
}

// Many candidates hang, and none that is to fail as the model does needs much longer for it.
Seconds HangLimitBeside(const FailedCase& model) {
  constexpr double kMargin = 3;
  if (model.failure.kind == Failure::kHang) return kMinimizeHangLimit;
  return model.took_s ? std::clamp(Seconds(kMargin * *model.took_s), kMinimizeHangLimit, kSearchHangLimit)
                      : kSearchHangLimit;
}

// Drops every second case, but never the first or the last.
void Thin(std::vector<FailedCase>& cases) {
  for (size_t i = 1; i + 1 < cases.size(); ++i) cases.erase(cases.begin() + i);
}

}  // namespace

std::optional<FailedCase> Investigator::Reproduce(const FailedCase& seen, bool thorough) {
  // Most failures have nothing to do with their setup, and the usual ranks are already running.
  if (!seen.c.setup.empty()) {
    FailedCase plain = seen;
    plain.c.setup = {};
    if (std::optional<FailedCase> again = ReproduceInForks(plain)) return again;
  }
  std::optional<FailedCase> again = ReproduceInForks(seen);
  return again ? again : ReproduceAsItIs(seen, thorough);
}

std::optional<FailedCase> Investigator::ReproduceInForks(const FailedCase& seen) {
  const Forking forking(runner_, true);
  std::optional<FailedCase> again = ReproduceAsItIs(seen, false);
  return again && again->diagnosis.symptom == seen.diagnosis.symptom ? again : std::nullopt;
}

std::optional<FailedCase> Investigator::ReproduceAsItIs(const FailedCase& seen, bool thorough) {
  const Seconds hang_limit = seen.failure.kind == Failure::kHang ? kMinimizeHangLimit : kSearchHangLimit;
  // Each failure of a program may cost a launch, which takes long with many ranks. Its step is usually
  // enough.
  for (const int ranks : {2, kUsualRanks, seen.c.ranks}) {
    if (!IsProgram(seen.c) || (ranks != seen.c.ranks && seen.c.ranks <= kUsualRanks)) continue;
    Draft alone(seen.c);
    alone.steps = {seen.c.steps[seen.diagnosis.step]};
    if (ranks != seen.c.ranks) alone.SetRanks(ranks);
    for (const Case& c : Finish(alone)) {
      std::optional<FailedCase> again = runner_.RunLike(c, hang_limit, seen.failure);
      if (again && again->diagnosis.symptom == seen.diagnosis.symptom) return again;
    }
  }
  for (int attempt = 0; attempt < (thorough ? 4 : 1); ++attempt) {
    if (attempt == 1) runner_.WorldFor(seen.c).Stop();
    if (std::optional<FailedCase> again = runner_.RunLike(seen.c, hang_limit, seen.failure)) return again;
  }
  return std::nullopt;
}

Trail Investigator::TrailOfRecalled(FailedCase failed) {
  Case once = failed.c;
  once.runs = 1;
  const bool damages = failed.failure.fatal ||
                       (runner_.Run(once, kSearchHangLimit) && IsSteady(FailedCase(once, failed.failure)));
  // A failure that ends its ranks does not tell.
  const bool repeats = !failed.failure.fatal && (damages || runner_.Run(failed.c, kSearchHangLimit));
  const bool once_only = failed.c.runs > 2 && !repeats;
  return {.cases = {std::move(failed)},
          .stateful = damages || !repeats,
          .once_only = once_only,
          .recalled = true};
}

bool Investigator::IsSteady(const FailedCase& failed) {
  constexpr int kRepeats = 4;
  if (failed.failure.fatal || failed.failure.kind > Failure::kError ||
      EffortOfOneRun(failed.c) > kEffortOfLaunch / 20 || HasMark(failed.c, Mark::kSoak) ||
      HasMark(failed.c, Mark::kInit))
    return true;
  for (int i = 0; i < kRepeats; ++i) {
    const std::optional<FailedCase> again = runner_.Run(failed.c, kSearchHangLimit);
    if (!again || again->diagnosis.step != failed.diagnosis.step) return false;
  }
  return true;
}

// What the candidate has gained of the needs of known bugs that it would show, and the model does not.
Traits Investigator::GainedOfKnownBugs(const Case& candidate, const FailedCase& model) const {
  const Area area = model.diagnosis.symptom.area;
  TraitFinder finder;
  Traits gained;
  for (const Traits& step : finder.Of(candidate)) {
    for (const Pattern& known : known_) {
      if (known.symptom.area == area && area != Area::kSanitized && known.Covers(step) &&
          candidate.setup.Includes(known.setup))
        gained |= known.needed & ~model.diagnosis.traits;
    }
  }
  return gained;
}

std::optional<FailedCase> Investigator::FailsLike(const Case& candidate, const FailedCase& model) {
  const Traits& before = model.diagnosis.traits;
  TraitFinder finder;
  Traits after;
  for (const Traits& step : finder.Of(candidate)) after |= step;
  if (model.diagnosis.symptom.area == Area::kBounds && ChangesConstructorFamily(before, after))
    return std::nullopt;
  // Converting is other code, with bugs of its own.
  if (after[Bit(Trait::kExternal32)] &&
      !finder.Meets(model.c, std::array{Traits().set(Bit(Trait::kExternal32))}))
    return std::nullopt;
  const Traits gained = GainedOfKnownBugs(candidate, model);
  if (gained.none()) return RunLike(candidate, model);
  // A rare bug must not be "reduced" to a common one. But duplicates must meet, and they do where a case
  // loses something special, gains nothing that singles out the known bug, and fails just as it did.
  const Traits special = AwkwardTraits() | TraitsOfSort(Sort::kLeaf);
  Traits telling = special | TraitsOfSort(Sort::kOperation);
  // A join of addresses has a constructor, which is no trait of the step.
  if (!before[Bit(Trait::kBottom)]) telling |= ConstructorTraits();
  if ((before & ~after & special).none() || (gained & telling).any()) return std::nullopt;
  std::optional<FailedCase> failed = RunLike(candidate, model);
  return failed && FailIdentically(*failed, model) ? failed : std::nullopt;
}

std::optional<FailedCase> Investigator::RunLike(const Case& candidate, const FailedCase& model) {
  const Symptom& symptom = model.diagnosis.symptom;
  if (!FirstMissing(candidate, runner_.CapabilitiesOf(model.c)).empty() ||
      TraitFinder().Meets(candidate, runner_.target().tuning().Excluded(candidate.setup)))
    return std::nullopt;
  if (always_fresh_ && runner_.WorldFor(candidate).used()) runner_.RestartFor(candidate);
  const Seconds hang_limit = HangLimitBeside(model);
  const auto run = [&] {
    std::optional<FailedCase> failed = runner_.RunLike(candidate, hang_limit, model.failure);
    if (!failed || failed->diagnosis.symptom != symptom) return std::optional<FailedCase>();
    const bool any_site = !SiteCounts(model.diagnosis.traits, symptom);
    return failed->failure.site == model.failure.site || any_site ? failed : std::nullopt;
  };
  // Most candidates pass, and damaged ranks seldom make one pass, so only a failure is worth a launch.
  const bool doubted = fresh_ranks_ && runner_.WorldFor(candidate).used();
  std::optional<FailedCase> failed = run();
  if (!failed || !doubted) return failed;
  if (runner_.WorldFor(candidate).running()) runner_.RestartFor(candidate);
  return run();
}

void Investigator::Shrink(Trail& trail, Effort effort) {
  const Clock::time_point start = Clock::now();
  const Effort before = runner_.effort();
  effort_limit_ = before + effort;
  fresh_ranks_ = trail.stateful;
  always_fresh_ = trail.once_only;
  if (!trail.forked) {
    const FailedCase& model = trail.cases.back();
    const Forking forking(runner_, true);
    trail.forked = !runner_.KindOf(model.c).forked || RunLike(model.c, model);
  }
  const Forking forking(runner_, *trail.forked);
  Reduce(trail);
  trail.spent += runner_.effort() - before;
  trail.took += Clock::now() - start;
  if (!trail.complete) return;
  if (!trail.stateful && !Repeats(trail)) return StartAgain(trail, true);
  const FailedCase& minimal = trail.cases.back();
  const bool was_forked = runner_.KindOf(minimal.c).forked;
  const Forking launching(runner_, false);
  if (was_forked && !RunLike(minimal.c, minimal)) {
    trail.forked = false;
    StartAgain(trail, trail.stateful);
  }
}

// From the last case that is known to fail by itself.
void Investigator::StartAgain(Trail& trail, bool stateful) {
  fresh_ranks_ = true;
  const FailedCase first = trail.cases.front();
  trail.phantom = !FailsLike(first.c, first);
  if (trail.phantom) return;
  trail = {.cases = {first},
           .took = trail.took,
           .stateful = stateful,
           .once_only = trail.once_only,
           .recalled = trail.recalled,
           .forked = trail.forked};
}

void Investigator::Reduce(Trail& trail) {
  if (trail.spent == 0) ShortenLoop(trail);
  // As it was at first, so that rounding the runs up does not add up.
  const Case loop = trail.cases.front().c;
  const auto still_fails = [&](const Case& candidate) {
    const FailedCase& model = trail.cases.back();
    std::optional<FailedCase> again = FailsLike(
        model.c.runs == 1 ? candidate
                          : Looped(candidate, EquivalentRuns(loop, candidate), kEffortOfCandidateLoop),
        model);
    if (again) trail.cases.push_back(std::move(*again));
    if (trail.cases.size() > kMaxTrailCases) Thin(trail.cases);
    return again.has_value();
  };
  // The step that failed is usually enough, and knowing it saves a restart for each halving.
  if (const FailedCase& failed = trail.cases.back(); trail.spent == 0 && failed.c.steps.size() > 1) {
    Case alone = failed.c;
    Case prepared = failed.c;
    alone.steps = {failed.c.steps[failed.diagnosis.step]};
    prepared.steps.resize(failed.diagnosis.step);
    std::erase_if(prepared.steps, [](const Step& step) { return !std::holds_alternative<Lifetime>(step); });
    if (!HasMark(alone, Mark::kInit)) prepared.steps.push_back(alone.steps[0]);
    CompletePending(alone.steps);
    CompletePending(prepared.steps);
    if (!still_fails(alone) && prepared != alone) still_fails(prepared);
  }
  const auto drop_settings = [&] {
    DropSettings(trail.cases.back().c, [&](const Case& c) { return !hurry_.Passed() && still_fails(c); });
  };
  if (trail.spent == 0) drop_settings();
  const auto give_up = [&] {
    // Making a candidate is work too, even if it is never run.
    runner_.Charge(kEffortOfEdit + LengthOf(trail.cases.back().c) / 8);
    return OutOfTime();
  };
  Minimize(trail.cases.back().c, still_fails, give_up, trail.tried);
  trail.complete = !OutOfTime();
  // What the larger case needed, the minimal one may not.
  if (trail.complete) drop_settings();
  if (trail.complete) ShortenLoop(trail);
}

// Takes the fewest runs that fail, as a power of ten. By chance it may need more another time, so if they can
// fail again in the same ranks, it keeps many more.
void Investigator::ShortenLoop(Trail& trail) {
  FailedCase& last = trail.cases.back();
  const int64_t most = last.c.runs;
  if (most == 1) return;
  always_fresh_ = true;
  Case shorter = last.c;
  for (shorter.runs = 1; shorter.runs < most && !hurry_.Passed(); shorter.runs = shorter.runs == 1 ? 2
                                                                                 : shorter.runs == 2
                                                                                     ? 10
                                                                                     : 10 * shorter.runs) {
    if (!RunLike(shorter, last)) continue;
    last.c.runs = shorter.runs;
    break;
  }
  always_fresh_ = trail.once_only;
  if (!trail.stateful) last.c.runs = std::min(most, std::max<int64_t>(10 * last.c.runs, 1000));
}

// Whether the minimal case fails in these ranks again and, where there is reason to doubt it, in fresh ones.
bool Investigator::Repeats(const Trail& trail) {
  const FailedCase& minimal = trail.cases.back();
  if ((minimal.c.runs == 1 && minimal.failure.fatal && !IsProgram(minimal.c)) ||
      minimal.failure.kind == Failure::kSanitizerWarning)
    return true;
  // In damaged ranks everything fails, so minimizing ends at something too ordinary to be a bug.
  const bool ordinary = (minimal.diagnosis.traits & (AwkwardTraits() | TraitsOfSort(Sort::kLeaf))).none();
  // A program that passes may damage them too, since it leaves much more state in the library.
  fresh_ranks_ = ordinary || minimal.c.runs > 1 || minimal.failure.fatal || minimal.c.steps.size() > 1 ||
                 trail.cases.front().diagnosis.traits[Bit(Trait::kCrowd)];
  const bool repeats = FailsLike(minimal.c, minimal).has_value();
  fresh_ranks_ = false;
  return repeats;
}

Effort EffortOfProof(const Trail& trail) {
  const FailedCase& minimal = trail.cases.back();
  if (minimal.diagnosis.symptom.area != Area::kMemory) return 0;
  // The reproducer takes as long again.
  return 2 * EffortOf(Seconds(minimal.took_s.value_or(0))) * kSoakWindows * kLongWindow / RunsOf(minimal.c);
}

bool Investigator::Persists(Trail& trail) {
  // The reproducer then has to hang for longer still.
  constexpr Seconds kProofOfHang{1};
  const FailedCase& minimal = trail.cases.back();
  const bool leaks = minimal.diagnosis.symptom.area == Area::kMemory;
  if (!leaks && minimal.failure.kind != Failure::kHang) return true;
  Case longer = minimal.c;
  if (leaks) longer.steps.back() = Marker{Mark::kSoak, {kLongWindow}};
  if (trail.stateful) runner_.RestartFor(longer);
  std::optional<FailedCase> again = runner_.Run(longer, leaks ? kConfirmHangLimit : kProofOfHang);
  if (!again || again->diagnosis.symptom != minimal.diagnosis.symptom) return false;
  // The larger cases of a leak have short windows, and prove nothing.
  if (leaks) trail.cases.resize(1, *again);
  trail.cases.back() = std::move(*again);
  return true;
}

}  // namespace mpifuzz
