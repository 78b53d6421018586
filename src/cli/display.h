// What `fuzz` shows: a live status and a closing table on a terminal, plain lines in a pipe.
#pragma once

#include <optional>

#include "src/campaign/campaign.h"
#include "src/cli/status_line.h"

namespace mpifuzz {

// Such as "2 findings".
std::string Counted(size_t count, std::string_view noun);

class Display {
 public:
  explicit Display(const CampaignOptions& options)
      : seed_(options.search.generator.seed), cases_(options.search.cases) {}

  // It also counts interrupts, once the run has started.
  Observer AsObserver();
  void Ended(const CampaignResult& result);

  void Say(const std::string& line) { status_.Print(line); }
  const OutDir& out() const { return *out_; }
  // Whether earlier runs of this worker had used up nearly all its time.
  bool HadNoTime() const { return had_no_time_; }

 private:
  void Started(const Beginning& beginning);
  void Found(const Finding& finding);
  void Tick(const Stats& stats, size_t findings, bool finishing);
  void ShowGone(const std::vector<BaselineStatus>& known);
  void ShowBaseline(const std::vector<BaselineStatus>& baseline);

  uint64_t seed_;
  std::optional<Seconds> time_;
  std::optional<int64_t> cases_;
  std::optional<OutDir> out_;
  StatusLine status_;
  bool had_no_time_ = false;
};

}  // namespace mpifuzz
