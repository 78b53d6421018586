#include "src/campaign/investigate.h"

#include <algorithm>

#include "src/case/workload.h"
#include "src/reduce/draft.h"
#include "src/reduce/drop_settings.h"
#include "src/reduce/minimize.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

// Only failures that kill their ranks come near this.
constexpr Effort kEffortToGeneralize = 2'000'000;

constexpr size_t kMaxTrailCases = 32;

// Bounds are computed by each constructor's own code, so a list of blocks and a stride that give the same
// wrong answer may do so for different reasons.
bool ChangesConstructorFamily(const Traits& before, const Traits& after) {
  const int strided = Bit(Trait::kStrided), listed = Bit(Trait::kListed);
  return (before[listed] && !before[strided] && after[strided]) ||
         (before[strided] && !before[listed] && after[listed]);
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
    std::optional<FailedCase> again = ReproduceAsItIs(plain, false);
    if (again && again->diagnosis.symptom == seen.diagnosis.symptom) return again;
  }
  return ReproduceAsItIs(seen, thorough);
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

std::optional<FailedCase> Investigator::FailsLike(const Case& candidate, const FailedCase& model) {
  const Symptom& symptom = model.diagnosis.symptom;
  if (!FirstMissing(candidate, runner_.CapabilitiesOf(model.c)).empty()) return std::nullopt;
  TraitFinder finder;
  if (finder.Meets(candidate, runner_.target().tuning().Excluded(candidate.setup))) return std::nullopt;
  // Without this, a rare bug would be "reduced" to a common one.
  for (const Traits& step : finder.Of(candidate)) {
    if (symptom.area == Area::kBounds && ChangesConstructorFamily(model.diagnosis.traits, step))
      return std::nullopt;
    const auto newly_covers = [&](const Pattern& known) {
      return known.symptom.area == symptom.area && symptom.area != Area::kSanitized && known.Covers(step) &&
             !known.Covers(model.diagnosis.traits) && candidate.setup.Includes(known.setup);
    };
    if (std::ranges::any_of(known_, newly_covers)) return std::nullopt;
  }
  const Seconds hang_limit = symptom.kind == Failure::kHang ? kMinimizeHangLimit : kSearchHangLimit;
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
  const Effort before = runner_.effort();
  effort_limit_ = before + effort;
  fresh_ranks_ = trail.stateful;
  const auto still_fails = [&](const Case& candidate) {
    std::optional<FailedCase> again = FailsLike(candidate, trail.cases.back());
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
  Minimize(trail.cases.back().c, still_fails, [&] {
    // Making a candidate is work too, even if it is never run.
    runner_.Charge(kEffortOfEdit + LengthOf(trail.cases.back().c) / 8);
    return OutOfTime();
  });
  trail.complete = !OutOfTime();
  // What the larger case needed, the minimal one may not.
  if (trail.complete) drop_settings();
  trail.spent += runner_.effort() - before;
  if (!trail.complete || trail.stateful || Repeats(trail)) return;
  // Starts again from the last case that is known to fail by itself.
  fresh_ranks_ = true;
  const FailedCase first = trail.cases.front();
  trail.phantom = !FailsLike(first.c, first);
  if (!trail.phantom) trail = {.cases = {first}, .stateful = true};
}

// Whether the minimal case fails in these ranks again and, where there is reason to doubt it, in fresh ones.
bool Investigator::Repeats(const Trail& trail) {
  const FailedCase& minimal = trail.cases.back();
  if ((minimal.failure.fatal && !IsProgram(minimal.c)) || minimal.failure.kind == Failure::kSanitizerWarning)
    return true;
  // In damaged ranks everything fails, so minimizing ends at something too ordinary to be a bug.
  const bool ordinary = (minimal.diagnosis.traits & (AwkwardTraits() | TraitsOfSort(Sort::kLeaf))).none();
  // A program that passes may damage them too, since it leaves much more state in the library.
  fresh_ranks_ = ordinary || minimal.failure.fatal || minimal.c.steps.size() > 1 ||
                 trail.cases.front().diagnosis.traits[Bit(Trait::kCrowd)];
  const bool repeats = FailsLike(minimal.c, minimal).has_value();
  fresh_ranks_ = false;
  return repeats;
}

bool Investigator::Persists(Trail& trail) {
  constexpr int64_t kLongWindow = 3000;
  const FailedCase& minimal = trail.cases.back();
  const bool leaks = minimal.diagnosis.symptom.area == Area::kMemory;
  if (!leaks && minimal.failure.kind != Failure::kHang) return true;
  Case longer = minimal.c;
  if (leaks) longer.steps.back() = Marker{Mark::kSoak, {kLongWindow}};
  if (trail.stateful) runner_.RestartFor(longer);
  std::optional<FailedCase> again = runner_.Run(longer, kConfirmHangLimit);
  if (!again || again->diagnosis.symptom != minimal.diagnosis.symptom) return false;
  // The larger cases of a leak have short windows, and prove nothing.
  if (leaks) trail.cases.resize(1, *again);
  trail.cases.back() = std::move(*again);
  return true;
}

// A trait is not needed if a case one edit away fails without it.
Pattern Investigator::Generalize(const FailedCase& minimal) {
  effort_limit_ = runner_.effort() + kEffortToGeneralize;
  Pattern pattern{minimal.diagnosis.symptom,
                  minimal.diagnosis.traits,
                  minimal.diagnosis.site,
                  minimal.diagnosis.gave_up,
                  minimal.failure.signal,
                  minimal.failure.family,
                  false,
                  minimal.c.setup};
  // A warning costs the search nothing, so it need not be avoided.
  if (minimal.c.steps.empty() || minimal.failure.kind == Failure::kSanitizerWarning) return pattern;
  // Making a communicator is the same whatever the step then does with it.
  if (pattern.symptom.area == Area::kCommunicators) pattern.needed.reset(Bit(Trait::kCollective));
  const Traits new_conditions = AwkwardTraits() & ~minimal.diagnosis.traits;
  ForEachNeighbor(minimal.c, [&](const Case& neighbor) {
    if (neighbor.steps.size() != minimal.c.steps.size()) return false;
    const Traits traits = TraitsOfStep(neighbor, minimal.diagnosis.step);
    // With something newly awkward, it may fail for another reason.
    if (pattern.Covers(traits) || (traits & new_conditions).any()) return false;
    if (const std::optional<FailedCase> failed = FailsLike(neighbor, minimal))
      pattern.needed &= failed->diagnosis.traits;
    return OutOfTime();
  });
  return pattern;
}

std::optional<FailedCase> Investigator::WrongBoundsIn(const Case& c) {
  Case queries{.types = c.types};
  for (int i = kLeafCount; i < c.types.end(); ++i) {
    for (const Question verb : {Question::kSize, Question::kExtent, Question::kTrueExtent}) {
      if (verb != Question::kExtent || c.types.ShapeOf(TypeId{i}).bounds_agreed)
        queries.steps.emplace_back(Query{.verb = verb, .type = TypeId{i}});
    }
  }
  if (queries.steps.empty()) return std::nullopt;
  std::optional<FailedCase> failed = runner_.Run(queries, kSearchHangLimit, true);
  return failed && failed->diagnosis.symptom == Symptom{Area::kBounds, Failure::kMismatch} ? failed
                                                                                           : std::nullopt;
}

Investigation Investigator::Conclude(Trail trail) {
  const FailedCase& minimal = trail.cases.back();
  // A neighbour that passes may leave a stray message behind, which makes the next one hang.
  fresh_ranks_ = trail.stateful || (IsProgram(minimal.c) && minimal.failure.fatal);
  Pattern pattern = Generalize(minimal);
  pattern.stateful = trail.stateful;
  // What must be avoided is the step that does the damage, not those that show it.
  if (trail.stateful && pattern.needed[Bit(Trait::kCrowd)]) pattern.needed = Traits().set(Bit(Trait::kCrowd));
  // A type whose size or extent is wrong goes wrong in every use. The minimal case needs all that it holds,
  // so this is the cause, and reporting it makes those uses one finding.
  std::optional<FailedCase> cause =
      trail.complete && !trail.stateful && pattern.symptom.area != Area::kSanitized ? WrongBoundsIn(minimal.c)
                                                                                    : std::nullopt;
  if (!cause || cause->c.steps[cause->diagnosis.step] == minimal.c.steps[0])
    return {std::move(trail), pattern, std::nullopt};
  Trail to_cause{.cases = {std::move(*cause)}};
  Shrink(to_cause, kEffortToGeneralize);
  const Pattern root = Generalize(to_cause.cases.back());
  return {std::move(to_cause), root, pattern};
}

}  // namespace mpifuzz
