// One run of `mpifuzz fuzz`: a search and its triage, side by side, writing to one folder.
#pragma once

#include <functional>

#include "src/campaign/search.h"
#include "src/store/out_dir.h"

namespace mpifuzz {

// After the search stops, open findings are minimized for this long at most, and confirmed for as long again.
constexpr Seconds kFinishTime{5.0}, kFinishTimeAfterInterrupt{1.5};

// kMix gives libFuzzer the share of the time that has been measured to find most.
enum class Strategy : uint8_t { kRandom, kLibFuzzer, kAfl, kMix };
constexpr auto NamesOf(Strategy /*tag*/) { return NameList("random", "libfuzzer", "afl", "mix"); }

struct CampaignOptions {
  SearchOptions
      search;  // Its capabilities are filled in from the library, and its guidance from what follows.
  std::string transport;  // As --transport takes it, or empty. It decides the search's setups.
  Strategy strategy{};
  std::optional<Seconds> time;
  std::filesystem::path out;  // Empty for the default.
  std::string worker;         // Its runs in the folder share `time`. May be empty.
  int jobs = 1;               // Searches side by side. A run of search.cases has one, so that it repeats.
  std::vector<Finding> baseline;
  std::vector<TargetOptions> compared;
  Clock::time_point start = Clock::now();
};

struct Beginning {
  const LibraryFacts& facts;
  const OutDir& out;
  std::optional<Seconds> time;  // That is left.
  size_t earlier_runs, earlier_findings;
};

// All are called on the thread that runs the campaign.
struct Observer {
  std::function<void(const Beginning&)> started = [](auto&&...) {};
  std::function<void(const Finding&)> found = [](auto&&...) {};
  std::function<void(const Stats&, size_t findings, bool finishing)> tick = [](auto&&...) {};
  std::function<int()> interrupts = [] { return 0; };  // How often the user has asked to stop.
};

struct CampaignResult {
  Stats stats;                            // Of this run.
  std::vector<Finding> findings;          // With those of other runs, and without those of the baseline.
  std::vector<BaselineStatus> inherited;  // What became of those that the folder had.
  std::string coverage{};                 // A summary, if there is a report.
};

// Throws InputError and SetupError; what was found until then is saved.
CampaignResult RunCampaign(const Target& target, CampaignOptions options, const Observer& observer = {});

}  // namespace mpifuzz
