#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "src/campaign/describe.h"
#include "src/campaign/runner.h"
#include "src/case/errors.h"
#include "src/cli/commands.h"
#include "src/cli/targets.h"
#include "src/steer/step_traits.h"
#include "src/store/out_dir.h"

namespace mpifuzz {
namespace {

struct Outcome {
  enum Kind : uint8_t { kPass, kFail, kUnspecified, kSkipped };

  Kind kind;
  std::string detail;

  const char* Word() const { return std::array{"pass", "FAIL", "unspecified", "skipped"}[kind]; }
};

Outcome Run(const Case& c, Runner& runner) {
  if (TraitFinder().Meets(c, runner.target().tuning().Excluded(c.setup)))
    return {Outcome::kSkipped, "it has a step that its transport or settings are not meant for"};
  const std::string missing = FirstMissing(c, runner.CapabilitiesOf(c));
  if (!missing.empty()) return {Outcome::kSkipped, "the library lacks " + missing};
  const int64_t inapplicable = runner.counters().inapplicable;
  const std::optional<FailedCase> failed = runner.RunIsolated(c);
  if (!failed) {
    if (runner.counters().inapplicable == inapplicable) return {Outcome::kPass, ""};
    return {
        Outcome::kPass,
        "nothing to check: the library reads a disputed extent, or shares memory, in another accepted way"};
  }
  const Description description = Describe(*failed, {});
  const bool disputed = failed->diagnosis.symptom.area == Area::kDisputedBounds;
  return {disputed ? Outcome::kUnspecified : Outcome::kFail,
          fmt::format("{} (step {}). {}{}{}", description.title, failed->diagnosis.step + 1,
                      description.observed, failed->stacks.empty() ? "" : "\n", failed->stacks)};
}

Outcome Replay(Case c, const Arguments& arguments, Transports& transports, Runner& runner) {
  try {
    const std::string note = FitSetup(arguments, transports, c);
    Outcome outcome = Run(c, runner);
    if (!note.empty()) outcome.detail.insert(0, outcome.detail.empty() ? note : "(" + note + ") ");
    return outcome;
  } catch (const Refused& refusal) {
    if (c.setup.empty()) throw;
    const std::string reason = refusal.what();
    return {Outcome::kSkipped, reason.substr(0, reason.find('\n'))};
  }
}

struct Column {
  std::string library;
  std::vector<Outcome> outcomes;
};

void PrintTable(const std::vector<Column>& columns, const std::vector<std::filesystem::path>& files) {
  constexpr size_t kLongestWord = 11;
  for (const Column& column : columns)
    fmt::print("{:{}}  ", column.library, std::max(column.library.size(), kLongestWord));
  fmt::print("CASE\n");
  for (size_t row = 0; row < files.size(); ++row) {
    for (const Column& column : columns)
      fmt::print("{:{}}  ", column.outcomes[row].Word(), std::max(column.library.size(), kLongestWord));
    fmt::print("{}\n", files[row].string());
  }
}

}  // namespace

ExitStatus ReplayCommand(const Arguments& arguments) {
  std::vector<std::filesystem::path> files;
  for (const std::string& path : arguments.cases) {
    const std::vector<std::filesystem::path> found =
        OutDir::IsAt(path) ? OutDir::FindingsAt(path) : CaseFilesAt(path);
    if (found.empty()) throw InputError(fmt::format("{}: this folder holds no .case file", path));
    files.insert(files.end(), found.begin(), found.end());
  }
  std::vector<Case> cases;
  std::ranges::transform(files, std::back_inserter(cases), ReadCase);
  std::deque<Target> targets;
  for (const std::string& library : arguments.libraries.empty() ? Strings{""} : arguments.libraries)
    targets.emplace_back(TargetOptionsOf(arguments, library));

  std::vector<Column> columns;
  bool failed = false, tested = false;
  for (const Target& target : targets) {
    Runner runner(target);
    Transports transports(target);
    if (IsRouteName(arguments.transport)) transports.Choose(arguments.transport);
    Column& column = columns.emplace_back(Column{target.name(), {}});
    for (size_t i = 0; i < cases.size(); ++i) {
      const Outcome& outcome = column.outcomes.emplace_back(Replay(cases[i], arguments, transports, runner));
      failed |= outcome.kind == Outcome::kFail;
      tested |= outcome.kind != Outcome::kSkipped;
      if (targets.size() == 1)
        fmt::print("{} {}{}{}\n", outcome.Word(), files[i].string(), outcome.detail.empty() ? "" : ": ",
                   outcome.detail);
    }
  }
  if (targets.size() > 1) PrintTable(columns, files);
  return failed ? kFound : tested ? kNothingFound : kCouldNotTest;
}

}  // namespace mpifuzz
