#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <random>

#include "src/campaign/known_bugs.h"
#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/cli/commands.h"
#include "src/cli/display.h"
#include "src/cli/quantities.h"
#include "src/cli/targets.h"
#include "src/launch/memory.h"
#include "src/launch/resources.h"
#include "src/launch/slowness.h"

namespace mpifuzz {
namespace {

std::atomic<int> interrupts;

void CatchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, a hang-up must stay ignored.
    if (std::signal(signal, [](int /*signal*/) { ++interrupts; }) == SIG_IGN && signal == SIGHUP)
      std::signal(signal, SIG_IGN);
  }
  // A handler, not SIG_IGN, which the ranks would inherit.
  std::signal(SIGPIPE, [](int /*signal*/) {});
}

int RanksOf(const Arguments& a) {
  if (a.transport == "self" && a.ranks > 1) throw InputError("--transport self needs --ranks 1");
  if (IsRouteName(a.transport) && a.ranks == 1)
    throw InputError(fmt::format("--transport {} needs at least two ranks", a.transport));
  return a.transport == "self" ? 1 : a.ranks;
}

void AddSeeds(const Arguments& a, bool guided, SearchOptions& search) {
  if (a.corpus && !std::filesystem::exists(*a.corpus))
    throw InputError(fmt::format("--corpus {}: no such folder", *a.corpus));
  // The shipped seeds use every feature, so they would undo a narrowed search. Engines take only what fits
  // it.
  const bool narrowed =
      !a.only.empty() || !a.skip.empty() || !a.payload.empty() || RanksOf(a) != 0 || IsRouteName(a.transport);
  if (narrowed && !guided && !a.corpus) return;
  for (const auto& file : CaseFilesAt(a.corpus ? std::filesystem::path(*a.corpus) : Resources() / "corpus")) {
    // The search is to find the known bugs by itself.
    if (!a.corpus && file.parent_path().parent_path() == ShippedBugsFolder()) continue;
    const std::string shipped_in = a.corpus ? "" : file.parent_path().filename();
    const bool runs = a.corpus || (!narrowed && shipped_in != "distilled"), slow = shipped_in == "scenarios";
    if (!runs && (!guided || slow)) continue;
    Case seed = ReadCase(file);
    if (guided && !slow) search.guidance.AddToCorpus(seed);
    if (runs && (!slow || MemoryOf(seed) <= search.generator.memory_bytes))
      (slow ? search.slow_seeds : search.seeds).push_back(std::move(seed));
  }
}

// Only the random engine repeats exactly, as a run of so many cases should. Under an emulator, the others
// take seconds to start for each lane.
Strategy StrategyOf(const Arguments& a) {
  if (a.engine.empty()) return a.case_count || MachineSlowness() > 1 ? Strategy::kRandom : Strategy::kMix;
  constexpr auto kNames = NamesOf(Strategy{});
  return static_cast<Strategy>(std::ranges::find(kNames, a.engine) - kNames.begin());
}

// Triage needs as much again while it examines a large case.
int64_t MemoryBudget(const Arguments& a) {
  constexpr int64_t kMostByDefault = int64_t{5} << 30;
  // Each rank pins buffers for its peers, several times what it otherwise takes.
  const int64_t part = TransportOf(a.transport) == "ib" ? 16 : 4;
  return (a.memory.empty() ? std::min(kMostByDefault, MemoryLimitBytes() / part) : ParseMemory(a.memory)) /
         a.jobs;
}

CampaignOptions OptionsOf(const Arguments& a) {
  CampaignOptions options{.transport = a.transport,
                          .strategy = StrategyOf(a),
                          .out = a.out,
                          .jobs = a.jobs,
                          .baseline = BaselineOf(a),
                          .compared = ComparedTargets(a)};
  if (!a.case_count) options.time = ParseTime(a.time.empty() ? "60s" : a.time);
  options.search = {.generator = {.seed = a.seed ? *a.seed : std::random_device()(),
                                  .features = SelectFeatures(a.only, a.skip),
                                  .mean_payload_bytes = a.payload.empty() ? 0 : ParsePayload(a.payload),
                                  .memory_bytes = MemoryBudget(a),
                                  .slowness = a.case_count ? 1 : MachineSlowness()},
                    .ranks = RanksOf(a),
                    .cases = a.case_count};
  const Features& allowed = options.search.generator.features.allowed;
  const bool sends =
      allowed.Has(Feature::kSend) || allowed.AnyIn(kFirstProgramOperation, kFirstProgramVariation);
  if (!sends && (TransportOf(a.transport) == "tcp" || TransportOf(a.transport) == "ib"))
    throw SetupError(fmt::format("{} would carry nothing: --only and --skip leave no messages", a.transport));
  AddSeeds(a, options.strategy != Strategy::kRandom, options.search);
  if (options.strategy == Strategy::kAfl) RequireEngine(EngineKind::kAfl);
  return options;
}

ExitStatus StatusOf(const std::vector<Finding>& findings, const std::string& fail_on) {
  const auto any = [&](Verdict verdict) {
    return std::ranges::find(findings, verdict, &Finding::verdict) != findings.end();
  };
  if (any(Verdict::kHarnessError)) return kCouldNotTest;
  const bool fails = any(Verdict::kViolation) || (any(Verdict::kUnconfirmed) && fail_on != "violation") ||
                     (any(Verdict::kUnspecified) && fail_on == "unspecified");
  return fails ? kFound : kNothingFound;
}

}  // namespace

ExitStatus FuzzCommand(const Arguments& arguments) {
  const CampaignOptions options = OptionsOf(arguments);
  const Target target(TargetOptionsOf(arguments, arguments.Library()));
  Display display(options.search.generator.seed, options.time, options.search.cases);
  const Observer observer{
      .started =
          [&](const LibraryFacts& facts, const OutDir& out) {
            // Until now there was nothing to keep, and Ctrl-C could simply end the process.
            CatchInterrupts();
            display.Started(facts, out);
          },
      .found = [&](const Finding& finding) { display.Found(finding); },
      .tick = [&](const Stats& stats, size_t findings,
                  bool finishing) { display.Tick(stats, findings, finishing); },
      .interrupts = [] { return interrupts.load(); },
  };
  const CampaignResult result = RunCampaign(target, options, observer);
  display.Ended(result);
  if (result.stats.cases == 0 && result.findings.empty())
    throw SetupError("the run ended before any case had run");
  if (result.stats.device_packets == 0 && result.findings.empty())
    throw SetupError("ib carried nothing: the devices sent no packet during the search");
  return StatusOf(result.findings, arguments.fail_on);
}

}  // namespace mpifuzz
