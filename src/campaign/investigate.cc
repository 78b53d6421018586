#include "src/campaign/investigate.h"

#include <algorithm>

#include "src/reduce/minimize.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

// Only failures that kill their ranks come near these.
constexpr Effort kEffortToShrink = 16'000'000, kEffortToGeneralize = 3'000'000;

}  // namespace

std::optional<FailedCase> Investigator::Reproduce(const FailedCase& seen, bool thorough) {
  for (int attempt = 0; attempt < (thorough ? 4 : 1); ++attempt) {
    if (attempt == 1) runner_.World(seen.c.ranks).Stop();
    if (std::optional<FailedCase> again = runner_.Run(seen.c, kConfirmHangLimit, true)) return again;
  }
  return std::nullopt;
}

std::optional<FailedCase> Investigator::FailsLike(const Case& candidate, const FailedCase& model) {
  const Symptom& symptom = model.diagnosis.symptom;
  if (!FirstMissing(candidate, runner_.World(model.c.ranks).Facts().capabilities).empty())
    return std::nullopt;
  // Without this, a rare bug would be "reduced" to a common one.
  TraitFinder finder;
  for (const Traits& step : finder.Of(candidate)) {
    const auto newly_covers = [&](const Pattern& known) {
      return known.symptom.area == symptom.area && known.Covers(step) &&
             !known.Covers(model.diagnosis.traits);
    };
    if (std::ranges::any_of(known_, newly_covers)) return std::nullopt;
  }
  const Seconds hang_limit = symptom.kind == Failure::kHang ? kMinimizeHangLimit : kSearchHangLimit;
  std::optional<FailedCase> failed = runner_.Run(candidate, hang_limit, true);
  return failed && failed->diagnosis.symptom == symptom && failed->failure.site == model.failure.site ? failed : std::nullopt;
}

bool Investigator::Shrink(FailedCase& failed) {
  effort_limit_ = runner_.effort() + kEffortToShrink;
  const auto still_fails = [&](const Case& candidate) {
    std::optional<FailedCase> again = FailsLike(candidate, failed);
    if (again) failed = std::move(*again);
    return again.has_value();
  };
  // The step that failed is usually enough, and knowing it saves a restart for each halving.
  if (failed.c.steps.size() > 1) {
    Case alone = failed.c;
    alone.steps = {failed.c.steps[failed.diagnosis.step]};
    still_fails(alone);
  }
  Minimize(failed.c, still_fails, [this] { return OutOfTime(); });
  return !OutOfTime();
}

// A trait is not needed if a case one edit away fails without it.
Pattern Investigator::Generalize(const FailedCase& minimal) {
  effort_limit_ = runner_.effort() + kEffortToGeneralize;
  Pattern pattern{minimal.diagnosis.symptom, minimal.diagnosis.traits, minimal.diagnosis.site, minimal.diagnosis.gave_up};
  if (minimal.c.steps.empty()) return pattern;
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

Investigation Investigator::Investigate(FailedCase failed) {
  const bool complete = Shrink(failed);
  const Pattern pattern = Generalize(failed);
  // A type whose size or extent is wrong goes wrong in every use. The minimal case needs all that it holds,
  // so this is the cause, and reporting it makes those uses one finding.
  std::optional<FailedCase> cause = WrongBoundsIn(failed.c);
  if (!cause || cause->c.steps[cause->diagnosis.step] == failed.c.steps[0]) return {std::move(failed), pattern, std::nullopt, complete};
  const bool cause_complete = Shrink(*cause);
  const Pattern root = Generalize(*cause);
  return {std::move(*cause), root, pattern, cause_complete};
}

}  // namespace mpifuzz
