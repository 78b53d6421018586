// The part of Investigator that goes from a minimal case to its cause and its patterns.
#include <algorithm>

#include "src/campaign/investigate.h"
#include "src/campaign/kinship.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

// Only failures that kill their ranks come near this.
constexpr Effort kEffortToGeneralize = 2'000'000, kEffortOfSiblings = 600'000;

}  // namespace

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
                  minimal.c.setup,
                  minimal.c.runs > 1};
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

// A pattern cannot say "this or that", so each alternative becomes one of its own.
std::vector<Pattern> Investigator::SiblingsOf(const FailedCase& minimal, const Pattern& pattern) {
  std::vector<Pattern> siblings;
  if (pattern.seldom || pattern.symptom.area == Area::kSanitized || pattern.symptom.area == Area::kMemory ||
      minimal.c.steps.size() != 1)
    return siblings;
  effort_limit_ = runner_.effort() + kEffortOfSiblings;
  const Traits& own = minimal.diagnosis.traits;
  const Traits exchangeable = TraitsOfSort(Sort::kOption) | TraitsOfSort(Sort::kCircumstance);
  ForEachNeighbor(minimal.c, [&](const Case& neighbor) {
    if (neighbor.steps.size() != 1) return false;
    const Traits traits = TraitsOfStep(neighbor, 0), gained = traits & ~own;
    const auto covers = [&](const Pattern& known) { return known.Covers(traits); };
    if (covers(pattern) || std::ranges::any_of(siblings, covers) || (gained & exchangeable).none() ||
        (gained & TraitsOfSort(Sort::kCondition)).any() || StatusesDiffer(pattern.symptom, own, traits) ||
        GainedOfKnownBugs(neighbor, minimal).any())
      return false;
    const std::optional<FailedCase> failed = RunLike(neighbor, minimal);
    if (failed && FailIdentically(*failed, minimal))
      siblings.emplace_back(pattern).needed =
          (pattern.needed & traits) | (gained & ~TraitsOfSort(Sort::kLeaf));
    return OutOfTime();
  });
  return siblings;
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
  std::optional<FailedCase> failed = runner_.Run(queries, kSearchHangLimit);
  return failed && failed->diagnosis.symptom == Symptom{Area::kBounds, Failure::kMismatch} ? failed
                                                                                           : std::nullopt;
}

Investigation Investigator::Conclude(Trail trail) {
  const FailedCase& minimal = trail.cases.back();
  const Forking forking(runner_, trail.forked.value_or(false));
  // A neighbour that passes may leave a stray message behind, which makes the next one hang.
  fresh_ranks_ = trail.stateful || (IsProgram(minimal.c) && minimal.failure.fatal);
  Pattern pattern = Generalize(minimal);
  // A status that is wrong only after other calls was never set. That damages nothing, and to shun its calls
  // would hide their other bugs.
  pattern.stateful = trail.stateful && !pattern.seldom && pattern.symptom.area != Area::kStatus;
  // What must be avoided is the step that does the damage, not those that show it.
  if (trail.stateful && pattern.needed[Bit(Trait::kCrowd)]) pattern.needed = Traits().set(Bit(Trait::kCrowd));
  // A type whose size or extent is wrong goes wrong in every use. The minimal case needs all that it holds,
  // so this is the cause, and reporting it makes those uses one finding.
  std::optional<FailedCase> cause =
      trail.complete && !trail.stateful && pattern.symptom.area != Area::kSanitized ? WrongBoundsIn(minimal.c)
                                                                                    : std::nullopt;
  if (!cause || cause->c.steps[cause->diagnosis.step] == minimal.c.steps[0]) {
    std::vector<Pattern> siblings =
        trail.complete && !trail.stateful ? SiblingsOf(minimal, pattern) : std::vector<Pattern>();
    return {std::move(trail), pattern, std::nullopt, std::move(siblings)};
  }
  Trail to_cause{.cases = {std::move(*cause)}, .took = trail.took};
  Shrink(to_cause, kEffortToGeneralize);
  const Pattern root = Generalize(to_cause.cases.back());
  return {std::move(to_cause), root, pattern};
}

}  // namespace mpifuzz
