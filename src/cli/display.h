// What `fuzz` shows: a live status and a closing table on a terminal, plain lines in a pipe.
#pragma once

#include <optional>

#include "src/campaign/campaign.h"

namespace mpifuzz {

class Display {
 public:
  Display(uint64_t seed, std::optional<Seconds> time, std::optional<int64_t> cases);
  ~Display() { ClearStatus(); }
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;

  void Started(const LibraryFacts& facts, const OutDir& out);
  void Found(const Finding& finding);
  void Tick(const Stats& stats, size_t findings, bool finishing);
  void Ended(const CampaignResult& result);

 private:
  void ClearStatus();
  void Print(const std::string& line);

  uint64_t seed_;
  std::optional<Seconds> time_;
  std::optional<int64_t> cases_;
  std::optional<OutDir> out_;
  bool terminal_, status_shown_ = false;
  double next_status_s_;
};

}  // namespace mpifuzz
