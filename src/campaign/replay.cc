#include "src/campaign/replay.h"

#include <fmt/format.h>

#include "src/case/errors.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {

std::string ObstacleTo(const Case& c, Runner& runner) {
  if (TraitFinder().Meets(c, runner.target().tuning().Excluded(c.setup)))
    return "it has a step that its transport or settings are not meant for";
  const std::string missing = FirstMissing(c, runner.CapabilitiesOf(c));
  return missing.empty() ? "" : "the library lacks " + missing;
}

std::string FitSetup(Case& c, Transports& transports) {
  const Strings left_out = transports.Adopt(c.setup);
  return left_out.empty() ? ""
                          : fmt::format("without what is no setting here: {}", fmt::join(left_out, "; "));
}

Outcome Replay(Case c, Transports& transports, Runner& runner, Seconds hang_limit) {
  try {
    Outcome outcome{.note = FitSetup(c, transports)};
    if (const std::string obstacle = ObstacleTo(c, runner); !obstacle.empty())
      return {Result::kSkipped, obstacle};
    // What it counts may count from the start of the process.
    if (c.runs > 1 && runner.WorldFor(c).used()) runner.RestartFor(c);
    const int64_t inapplicable = runner.counters().inapplicable, out_of_memory = runner.out_of_memory();
    outcome.failed = runner.RunIsolated(c, hang_limit);
    if (c.runs > 1) runner.WorldFor(c).Stop();
    if (runner.out_of_memory() != out_of_memory)
      return {Result::kSkipped, "it needs more memory than a rank may take"};
    if (outcome.failed) {
      outcome.result = outcome.failed->diagnosis.symptom.area == Area::kDisputedBounds ? Result::kUnspecified
                                                                                       : Result::kFails;
    } else if (runner.counters().inapplicable != inapplicable) {
      outcome.note =
          "nothing to check: the library reads a disputed extent, or shares memory, in another accepted way";
    }
    return outcome;
  } catch (const Refused& refusal) {
    if (c.setup.empty()) throw;
    const std::string reason = refusal.what();
    return {Result::kSkipped, reason.substr(0, reason.find('\n'))};
  }
}

}  // namespace mpifuzz
