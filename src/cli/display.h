// What `fuzz` shows: a live status and a closing table on a terminal, plain lines in a pipe.
#pragma once

#include <optional>

#include "src/campaign/campaign.h"
#include "src/cli/status_line.h"

namespace mpifuzz {

class Display {
 public:
  Display(uint64_t seed, std::optional<Seconds> time, std::optional<int64_t> cases)
      : seed_(seed), time_(time), cases_(cases) {}

  void Started(const LibraryFacts& facts, const OutDir& out);
  void Found(const Finding& finding);
  void Tick(const Stats& stats, size_t findings, bool finishing);
  void Ended(const CampaignResult& result);

 private:
  void ShowBaseline(const std::vector<BaselineStatus>& baseline);

  uint64_t seed_;
  std::optional<Seconds> time_;
  std::optional<int64_t> cases_;
  std::optional<OutDir> out_;
  StatusLine status_;
};

}  // namespace mpifuzz
