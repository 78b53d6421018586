#include "src/cli/campaign_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/cli/quantities.h"
#include "src/cli/targets.h"
#include "src/launch/memory.h"
#include "src/launch/resources.h"
#include "src/launch/slowness.h"

namespace mpifuzz {
namespace {

int RanksOf(const Arguments& a) {
  if (a.transport == "self" && a.ranks > 1) throw InputError("--transport self needs --ranks 1");
  if (IsRouteName(a.transport) && a.ranks == 1)
    throw InputError(fmt::format("--transport {} needs at least two ranks", a.transport));
  return a.transport == "self" ? 1 : a.ranks;
}

void AddOwnSeeds(const std::string& folder, SearchOptions& search) {
  if (!std::filesystem::exists(folder)) throw InputError(fmt::format("--corpus {}: no such folder", folder));
  for (const std::filesystem::path& file : CaseFilesAt(folder))
    search.guidance.pool->AddSeed(search.seeds.emplace_back(ReadCase(file)));
}

void AddShippedSeeds(const Arguments& a, bool guided, SearchOptions& search) {
  // They use every feature, so they would undo a narrowed search. Engines take only what fits it.
  const bool narrowed =
      !a.only.empty() || !a.skip.empty() || !a.payload.empty() || RanksOf(a) != 0 || IsRouteName(a.transport);
  for (const auto& [file, text] : ShippedCorpus()) {
    const std::filesystem::path folder = file.parent_path();
    const bool runs = !narrowed && folder != "corpus/distilled", slow = folder == "corpus/scenarios";
    // The search is to find the known bugs by itself.
    if (folder.parent_path() == "corpus/findings" || (!runs && (!guided || slow))) continue;
    Case seed = ParseCase(text, file.string());
    if (guided && !slow) search.guidance.pool->AddSeed(seed);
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

int JobsOf(const Arguments& a) {
  constexpr int kUsualCoresOfJob = 2;
  constexpr int64_t kBytesOfJob = int64_t{2} << 30;
  if (a.case_count) return 1;
  if (a.jobs != 0) return a.jobs;
  // The cores of this machine say nothing of what a site's launcher has room for.
  if (MachineSlowness() > 1 || a.nodes > 1 || !a.hosts.empty() || !a.launcher.empty()) return 1;
  const int64_t by_cores = GrantedCores() / (RanksOf(a) != 0 ? RanksOf(a) : kUsualCoresOfJob);
  return static_cast<int>(std::max<int64_t>(std::min(by_cores, MemoryLimitBytes() / kBytesOfJob), 1));
}

// Of one job. Triage needs as much again while it examines a large case.
int64_t MemoryBudget(const Arguments& a, int jobs) {
  constexpr int64_t kMostByDefault = int64_t{5} << 30;
  // Each rank pins buffers for its peers, several times what it otherwise takes.
  const int64_t part = TransportOf(a.transport) == "ib" ? 16 : 4;
  return a.memory.empty() ? std::min(kMostByDefault, MemoryLimitBytes() / part / jobs)
                          : ParseMemory(a.memory) / jobs;
}

}  // namespace

CampaignOptions CampaignOptionsOf(const Arguments& a) {
  if (!a.worker.empty() && !IsWorkerName(a.worker))
    throw InputError(fmt::format("--worker {:?}: a name has up to 100 letters, digits, - and _", a.worker));
  // Unless its type is named, GCC destroys a nested aggregate twice when a later initializer throws.
  CampaignOptions options{.search = SearchOptions(),
                          .transport = a.transport,
                          .strategy = StrategyOf(a),
                          .out = a.out,
                          .worker = a.worker,
                          .jobs = JobsOf(a),
                          .baseline = BaselineOf(a),
                          .compared = ComparedTargets(a)};
  if (!a.case_count) options.time = ParseTime(a.time.empty() ? "60s" : a.time);
  options.search = {.generator = {.seed = a.seed ? *a.seed : std::random_device()(),
                                  .features = SelectFeatures(a.only, a.skip),
                                  .mean_payload_bytes = a.payload.empty() ? 0 : ParsePayload(a.payload),
                                  .memory_bytes = MemoryBudget(a, options.jobs),
                                  .slowness = a.case_count ? 1 : MachineSlowness()},
                    .ranks = RanksOf(a),
                    .cases = a.case_count};
  const Features& allowed = options.search.generator.features.allowed;
  const bool sends =
      allowed.Has(Feature::kSend) || allowed.AnyIn(kFirstProgramOperation, kFirstProgramVariation);
  if (!sends && (TransportOf(a.transport) == "tcp" || TransportOf(a.transport) == "ib"))
    throw SetupError(fmt::format("{} would carry nothing: --only and --skip leave no messages", a.transport));
  a.corpus ? AddOwnSeeds(*a.corpus, options.search)
           : AddShippedSeeds(a, options.strategy != Strategy::kRandom, options.search);
  if (options.strategy == Strategy::kAfl) RequireEngine(EngineKind::kAfl);
  return options;
}

TargetOptions TargetOptionsOf(const Arguments& arguments, const CampaignOptions& options) {
  TargetOptions target = TargetOptionsOf(arguments, arguments.Library());
  // A library may need a copy of the largest message.
  target.memory_bytes = 2 * options.search.generator.memory_bytes;
  return target;
}

ExitStatus StatusOf(const std::vector<Finding>& findings, const std::string& fail_on) {
  const auto any = [&](Verdict verdict) {
    return std::ranges::contains(findings, verdict, &Finding::verdict);
  };
  if (any(Verdict::kHarnessError)) return kCouldNotTest;
  const bool fails = any(Verdict::kViolation) || (any(Verdict::kUnconfirmed) && fail_on != "violation") ||
                     (any(Verdict::kUnspecified) && fail_on == "unspecified");
  return fails ? kFound : kNothingFound;
}

}  // namespace mpifuzz
