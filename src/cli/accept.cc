#include <fmt/format.h>

#include "src/campaign/known_bugs.h"
#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/case/print.h"
#include "src/cli/campaign_options.h"
#include "src/cli/display.h"
#include "src/launch/resources.h"
#include "src/store/baseline.h"
#include "src/store/versions.h"

namespace mpifuzz {
namespace {

constexpr int64_t kGeneratedCases = 20'000, kMemoryBytes = int64_t{6} << 30;
constexpr uint64_t kSeed = 1;

// What is to run, and in words what cannot.
struct Trial {
  std::vector<Case> cases;
  std::vector<Finding> known;
  Strings untested;
};

void AddShippedCases(const SearchOptions& search, const Capabilities& has, Trial& trial) {
  for (const auto& [file, text] : ShippedCorpus()) {
    if (file.parent_path().parent_path() == "corpus/findings") continue;
    Case c = ParseCase(text, file.string());
    const std::string obstacle = MemoryOf(c) > search.generator.memory_bytes
                                     ? fmt::format("--memory {}M", (MemoryOf(c) >> 20) + 1)
                                     : FirstMissing(c, has);
    if (obstacle.empty()) {
      trial.cases.push_back(std::move(c));
    } else if (file.parent_path() == "corpus/scenarios") {
      trial.untested.push_back(
          fmt::format("the scenario {}, which needs {}", file.stem().string(), obstacle));
    }
  }
}

// A bug that this version should not have is new in it, so its case is only one more to run.
void AddShippedBugs(const std::string& library, Trial& trial) {
  for (Finding& bug : ReadBaseline(ShippedBugsFolder())) {
    if (!MayShareCode(bug.library, library)) continue;
    Case c = ParseCase(bug.case_text, bug.id);
    c.setup = {};
    bug.case_text = PrintCase(c);
    MayAffect(bug, library) ? trial.known.push_back(std::move(bug)) : trial.cases.push_back(std::move(c));
  }
}

void NoteGaps(const Target& target, const Capabilities& has, Strings& untested) {
  for (const auto& [present, calls] : {std::pair(has.c_calls, "large-count calls"),
                                       {has.partitioned, "partitioned messages"},
                                       {has.persistent_collectives, "persistent collectives"},
                                       {has.isendrecv, "MPI_Isendrecv"}}) {
    if (!present) untested.push_back(fmt::format("{}, which the library lacks", calls));
  }
  if (!target.placement().MayLeaveMachine())
    untested.emplace_back("the network between nodes; use --nodes 2 in an allocation, or --hosts");
  untested.emplace_back("other settings, messages beyond 2 GiB, GPU buffers, MPI-IO, sessions and spawning");
}

std::string VerdictOf(const CampaignResult& result, Trial trial, const OutDir& out) {
  std::vector<Finding> fresh = result.findings;
  std::erase_if(fresh, [](const Finding& finding) { return finding.verdict == Verdict::kUnspecified; });
  std::ranges::sort(fresh, ListedBefore);
  std::string text =
      fmt::format("{} ran {} shipped and {} generated cases, with {} checked transfers.\n\nNew bugs: {}\n",
                  result.stats.library, trial.cases.size() + trial.known.size(), result.stats.cases,
                  result.stats.transfers, fresh.size());
  for (const Finding& finding : fresh)
    text += fmt::format(
        "  {}{}\n    {}\n", finding.title,
        finding.verdict == Verdict::kViolation ? "" : fmt::format(" ({})", NameOf(finding.verdict)),
        out.FolderOf(finding).string());

  Strings known;
  size_t untried = 0;
  for (const BaselineStatus& bug : result.stats.baseline) {
    const Finding& record = *std::ranges::find(trial.known, bug.id, &Finding::id);
    untried += bug.standing == Standing::kNotTried ? 1 : 0;
    if (bug.standing == Standing::kStillFails)
      known.push_back(fmt::format("  {:<13} {}  {}\n", bug.kind, bug.id, record.upstream));
  }
  text += fmt::format("\nKnown bugs: {}\n{}", known.size(), fmt::join(known, ""));
  if (!known.empty()) trial.untested.emplace_back("most of the cases that would run into a known bug");
  if (untried > 0) trial.untested.push_back(Counted(untried, "known bug") + " that cannot be tried here");
  if (result.stats.out_of_memory > 0)
    trial.untested.push_back(Counted(result.stats.out_of_memory, "case") + " that ran out of memory");
  return text + fmt::format("\nNot tested:\n  {}\n\n{}: {} and {}\n", fmt::join(trial.untested, "\n  "),
                            fresh.empty() ? "ACCEPTED" : "NOT ACCEPTED", Counted(fresh.size(), "new bug"),
                            Counted(known.size(), "known one"));
}

}  // namespace

ExitStatus AcceptCommand(const Arguments& arguments) {
  Arguments fixed = arguments;
  if (fixed.transport.empty()) fixed.transport = "native";
  fixed.case_count = arguments.case_count.value_or(kGeneratedCases);
  // Enough for the scenario of most ranks, where the machine has it.
  if (arguments.memory.empty()) fixed.memory = std::to_string(std::min(kMemoryBytes, MemoryLimitBytes() / 3));
  fixed.seed = kSeed;
  fixed.skip = {"settings", "giant"};
  CampaignOptions options = CampaignOptionsOf(fixed);
  const Target target(TargetOptionsOf(fixed, options));
  if (options.out.empty()) options.out = OutDir::DefaultFor(target.name() + " acceptance");
  OutDir::RequireLibrary(options.out, target.name());

  Trial trial{.known = options.baseline};
  const Capabilities has = Runner(target).World(1).Facts().capabilities;
  AddShippedCases(options.search, has, trial);
  AddShippedBugs(target.name(), trial);
  NoteGaps(target, has, trial.untested);
  options.search.seeds = trial.cases;
  options.baseline = trial.known;
  Display display(options);
  const CampaignResult result = RunCampaign(target, options, display.AsObserver());
  if (result.stats.cases < *fixed.case_count) {
    display.Ended(result);
    throw SetupError("the run was interrupted, so there is no verdict");
  }
  const std::string verdict = VerdictOf(result, trial, display.out());
  display.out().Write(display.out().acceptance(), verdict);
  display.Say("\n" + verdict.substr(0, verdict.size() - 1));
  return StatusOf(result.findings, fixed.fail_on);
}

}  // namespace mpifuzz
