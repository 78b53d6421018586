#include <fmt/format.h>

#include "src/campaign/confirm.h"
#include "src/campaign/investigate.h"
#include "src/case/errors.h"
#include "src/cli/commands.h"
#include "src/cli/targets.h"
#include "src/report/markdown.h"
#include "src/steer/step_traits.h"
#include "src/store/out_dir.h"

namespace mpifuzz {

ExitStatus MinimizeCommand(const Arguments& arguments) {
  const std::string& file = arguments.cases.front();
  Case c = ReadCase(file);
  const Target target(TargetOptionsOf(arguments, arguments.Library()));
  Transports transports(target);
  if (const std::string note = FitSetup(arguments, transports, c); !note.empty())
    fmt::print(stderr, "{} runs {}\n", file, note);
  if (TraitFinder().Meets(c, target.tuning().Excluded(c.setup)))
    throw SetupError(fmt::format("{} has a step that its transport or settings are not meant for", file));
  Runner runner(target);
  const LibraryFacts facts = runner.WorldFor(c).Facts();
  std::optional<OutDir> out;
  if (!arguments.out.empty()) out.emplace(arguments.out, facts.name);
  if (const std::string missing = FirstMissing(c, facts.capabilities); !missing.empty()) {
    throw SetupError(fmt::format("{} needs {}, which {} lacks", file, missing, facts.name));
  }
  std::optional<FailedCase> failed = runner.Run(c, kConfirmHangLimit, true);
  if (!failed) failed = runner.LastWarning(c);
  if (!failed) {
    fmt::print(stderr, "{} passes on {}, so there is nothing to minimize\n", file, facts.name);
    return kNothingFound;
  }

  constexpr Effort kPatience = EffortOf(std::chrono::minutes(10));
  Investigator investigator(runner, {}, Deadline::Never());
  Trail trail{.cases = {*failed}};
  while (!trail.complete && trail.spent < kPatience) investigator.Shrink(trail, kPatience);
  Investigation investigation = investigator.Conclude(std::move(trail));
  // Minimizing waits only briefly for a hang, and may have ended at a case that is merely slow.
  if (!investigator.Persists(investigation.trail)) investigation.trail = {.cases = {*failed}};
  const Finding finding = ConfirmedFinding(investigation, runner, facts.name);
  fmt::print("{}", finding.case_text);
  fmt::print(stderr, "{}: {}. {}\n", NameOf(finding.verdict), finding.title, finding.observed);
  if (out) {
    out->Save(finding, MarkdownReport(finding));
    fmt::print(stderr, "saved in {}\n", out->FolderOf(finding).string());
  }
  if (finding.verdict == Verdict::kHarnessError) return kCouldNotTest;
  return finding.verdict == Verdict::kUnspecified ? kNothingFound : kFound;
}

}  // namespace mpifuzz
