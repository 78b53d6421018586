#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "src/campaign/tracer.h"
#include "src/case/errors.h"
#include "src/case/print.h"
#include "src/cli/commands.h"
#include "src/cli/targets.h"
#include "src/guide/cover.h"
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

}  // namespace

ExitStatus MergeCommand(const Arguments& arguments) {
  Entries entries;
  for (const std::string& path : arguments.cases)
    AddFiles(OutDir::IsAt(path) ? OutDir::CorpusAt(path) : CaseFilesAt(path), entries);
  const std::vector<fs::path> own_files = OutDir::CorpusAt(arguments.out);
  AddFiles(own_files, entries);
  if (entries.empty()) throw InputError("there is no case to merge in these folders");

  const Target target(TargetOptionsOf(arguments, arguments.Library()));
  const Setup setup{.route = IsRouteName(arguments.transport) ? Transports(target).Choose(arguments.transport)
                                                              : ""};
  const Coverage coverage;
  Runner runner(target, Deadline::Never(), &coverage);
  const LibraryFacts facts = runner.World(1).Facts();
  const OutDir out(arguments.out, facts.name);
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
  for (const fs::path& file : own_files) {
    if (judged.contains(file)) fs::remove(file);
  }
  fmt::print("kept {} of {} cases, with {} {}, in {}\n", chosen.size(), entries.size(), covered.size(),
             coverage.EdgeCount() > 0 ? "edges" : "features", out.corpus().string());
  return kNothingFound;
}

}  // namespace mpifuzz
