#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "src/campaign/join.h"
#include "src/campaign/tracer.h"
#include "src/case/errors.h"
#include "src/case/print.h"
#include "src/cli/commands.h"
#include "src/cli/targets.h"
#include "src/guide/cover.h"
#include "src/report/summary.h"
#include "src/store/baseline.h"
#include "src/store/out_dir.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

struct Entry {
  Case c;
  std::vector<fs::path> files;
};

// By text, so that equal cases are one.
using Entries = std::map<std::string, Entry>;

void AddFiles(const std::vector<fs::path>& files, Entries& entries) {
  for (const fs::path& file : files) {
    Case c = ReadCase(file);
    Entry& entry = entries[PrintCase(c)];
    entry.c = std::move(c);
    entry.files.push_back(file);
  }
}

// The engines mutate no case with a mark, and some of those need ranks of their own.
bool CanTrace(const Case& c, const Capabilities& capabilities) {
  return FirstMissing(c, capabilities).empty() &&
         std::ranges::none_of(c.steps, [](const Step& step) { return std::holds_alternative<Marker>(step); });
}

void Distill(const Entries& entries, const Target& target, const OutDir& out, const Arguments& arguments) {
  const Setup setup{.route = IsRouteName(arguments.transport) ? Transports(target).Choose(arguments.transport)
                                                              : ""};
  const Coverage coverage;
  Runner runner(target, Deadline::Never(), &coverage);
  const LibraryFacts facts = runner.World(1).Facts();
  Tracer tracer(runner, coverage, setup, [](auto&&...) {});
  std::vector<CoverCandidate> candidates;
  std::vector<const std::string*> texts;
  std::set<fs::path> judged;
  for (const auto& [text, entry] : entries) {
    std::vector<uint32_t> features;
    if (CanTrace(entry.c, facts.capabilities))
      std::ranges::copy(tracer.Run(entry.c), std::back_inserter(features));
    if (features.empty()) {
      fmt::print("left out {}: it fails, has a mark, or needs what the library lacks\n",
                 entry.files[0].string());
      continue;
    }
    std::ranges::sort(features);
    features.erase(std::ranges::unique(features).begin(), features.end());
    tracer.KeepRepeatable(entry.c, features);
    candidates.push_back({std::move(features), text.size()});
    texts.push_back(&text);
    judged.insert(entry.files.begin(), entry.files.end());
  }

  const std::vector<size_t> chosen = GreedyCover(candidates, arguments.keep.value_or(SIZE_MAX));
  std::set<uint32_t> covered;
  for (const size_t i : chosen) {
    judged.erase(out.SaveToCorpus(*texts[i]));
    covered.insert(candidates[i].features.begin(), candidates[i].features.end());
  }
  // Only now, and only what has run and is known to add nothing.
  for (const fs::path& file : OutDir::CorpusAt(out.root())) {
    if (judged.contains(file)) fs::remove(file);
  }
  fmt::print("kept {} of {} cases, with {} {}, in {}\n", chosen.size(), entries.size(), covered.size(),
             coverage.EdgeCount() > 0 ? "edges" : "features", out.corpus().string());
}

// That of the output folder; or else the one at hand, unless nobody named it and no campaign is of it.
std::string LibraryOfResult(const Arguments& arguments, const std::vector<OutDir>& campaigns,
                            const Target& target) {
  Strings libraries;
  for (const OutDir& campaign : campaigns) libraries.push_back(OutDir::LibraryAt(campaign.root()));
  std::erase(libraries, "");
  if (!arguments.libraries.empty()) return target.name();
  if (std::string own = OutDir::LibraryAt(arguments.out); !own.empty()) return own;
  return libraries.empty() || std::ranges::contains(libraries, target.name()) ? target.name() : libraries[0];
}

void JoinAll(const std::vector<OutDir>& campaigns, const std::string& library, const Target& target,
             const OutDir& out) {
  std::vector<Finding> still_known;
  for (const OutDir& campaign : campaigns) {
    const std::string theirs = OutDir::LibraryAt(campaign.root());
    if (theirs.empty()) continue;
    if (theirs != library) {
      fmt::print("{} is of {:?}, not {}, so only its corpus is taken\n", campaign.root().string(), theirs,
                 library);
      continue;
    }
    if (!fs::equivalent(campaign.root(), out.root())) {
      const JoinCounts counts = JoinCampaign(campaign, out, target.tuning());
      fmt::print("{}: {} new findings, and {} that were there\n", campaign.root().string(), counts.added,
                 counts.folded);
    }
    if (fs::exists(OutDir::BaselineAt(campaign.root()))) {
      for (Finding& known : ReadBaseline(OutDir::BaselineAt(campaign.root()))) {
        if (!fs::exists(campaign.FolderOf(known))) still_known.push_back(std::move(known));
      }
    }
  }
  if (!OutDir::LibraryAt(out.root()).empty()) SaveSummaries(out, out.ReadRuns(), still_known);
}

}  // namespace

ExitStatus MergeCommand(const Arguments& arguments) {
  Entries entries;
  std::vector<OutDir> campaigns;
  for (const std::string& path : arguments.cases) {
    if (OutDir::IsAt(path)) campaigns.push_back(OutDir::Existing(path));
    AddFiles(OutDir::IsAt(path) ? OutDir::CorpusAt(path) : CaseFilesAt(path), entries);
  }
  AddFiles(OutDir::CorpusAt(arguments.out), entries);
  if (entries.empty() && campaigns.empty()) throw InputError("there is no case to merge in these folders");
  if (OutDir::IsAt(arguments.out)) campaigns.push_back(OutDir::Existing(arguments.out));
  // A damaged one is refused before anything is written.
  for (const OutDir& campaign : campaigns) campaign.ReadFindings(false);

  const Target target(TargetOptionsOf(arguments, arguments.Library()));
  const std::string library = LibraryOfResult(arguments, campaigns, target);
  const OutDir out(arguments.out, library);
  JoinAll(campaigns, library, target, out);
  if (!entries.empty()) Distill(entries, target, out, arguments);
  return kNothingFound;
}

}  // namespace mpifuzz
