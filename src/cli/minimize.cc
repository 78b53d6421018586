#include <fmt/format.h>

#include "src/campaign/comparison.h"
#include "src/campaign/confirm.h"
#include "src/campaign/known_bugs.h"
#include "src/campaign/recall.h"
#include "src/case/errors.h"
#include "src/cli/commands.h"
#include "src/cli/targets.h"
#include "src/report/markdown.h"
#include "src/report/page.h"
#include "src/store/out_dir.h"

namespace mpifuzz {

ExitStatus MinimizeCommand(const Arguments& arguments) {
  const std::string& file = arguments.cases.front();
  Case c = ReadCase(file);
  const Target target(TargetOptionsOf(arguments, arguments.Library()));
  Transports transports(target);
  ApplyTransport(arguments, c);
  if (const std::string note = FitSetup(c, transports); !note.empty())
    fmt::print(stderr, "{} runs {}\n", file, note);
  Comparison comparison(ComparedTargets(arguments));
  Runner runner(target);
  if (const std::string obstacle = ObstacleTo(c, runner); !obstacle.empty())
    throw SetupError(fmt::format("{} cannot run on {}: {}", file, target.name(), obstacle));
  std::optional<OutDir> out;
  if (!arguments.out.empty()) out.emplace(arguments.out, target.name());
  std::optional<FailedCase> failed = runner.Run(c, kConfirmHangLimit);
  if (!failed) failed = runner.LastWarning(c);
  if (!failed) {
    fmt::print(stderr, "{} passes on {}, so there is nothing to minimize\n", file, target.name());
    return kNothingFound;
  }

  constexpr Effort kPatience = EffortOf(std::chrono::minutes(10));
  Investigator investigator(runner, {}, Deadline::Never());
  if (failed->c.runs == 1 && !investigator.IsSteady(*failed))
    failed = Recall(*failed, {}, runner, Deadline::Never()).value_or(*failed);
  Trail trail = failed->c.runs > 1 ? investigator.TrailOfRecalled(*failed) : Trail{.cases = {*failed}};
  while (!trail.complete && trail.spent < kPatience) investigator.Shrink(trail, kPatience);
  Investigation investigation = investigator.Conclude(std::move(trail));
  // Minimizing waits only briefly for a hang, and may have ended at a case that is merely slow.
  if (!investigator.Persists(investigation.trail)) investigation.trail = {.cases = {*failed}};
  auto [finding, confirmed, is_minimal] = Confirm(investigation, runner);
  if (out) {
    MeasureRate(finding, confirmed, kRunsOfRate, runner);
    for (const Pattern& sibling : investigation.siblings) finding.patterns.push_back(Stored(sibling));
  }
  finding.libraries.merge(comparison.Of(ParseCase(finding.case_text, finding.id)));
  KnownBugs known_bugs(target, transports);
  Label(finding,
        known_bugs.Matching(investigation.pattern, investigation.Minimal().diagnosis.traits, runner));
  fmt::print("{}", finding.case_text);
  fmt::print(stderr, "{}: {}. {}\n", NameOf(finding.verdict), finding.title, finding.observed);
  if (!finding.known.empty()) fmt::print(stderr, "known as {}: {}\n", finding.known, finding.upstream);
  for (const auto& [library, result] : finding.libraries) {
    if (library != finding.library) fmt::print(stderr, "{}: {}\n", library, NameOf(result));
  }
  if (out) {
    out->Save(finding, MarkdownReport, true);
    out->SavePage(HtmlPage(out->ReadStats(), out->ReadFindings(true)));
    fmt::print(stderr, "saved in {}\n", out->FolderOf(finding).string());
  }
  if (finding.verdict == Verdict::kHarnessError) return kCouldNotTest;
  return finding.verdict == Verdict::kUnspecified ? kNothingFound : kFound;
}

}  // namespace mpifuzz
