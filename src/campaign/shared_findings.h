// Keeps a ledger and a folder in step: what this run learns is saved, and what others have saved is learnt.
#pragma once

#include <set>

#include "src/campaign/ledger.h"
#include "src/store/out_dir.h"

namespace mpifuzz {

// Thread-safe. What writes throws as OutDir does.
class SharedFindings {
 public:
  // Those of the folder that are in `baseline` are left to it.
  SharedFindings(const OutDir& out, Ledger& ledger, const Tuning& tuning,
                 const std::vector<Finding>& baseline);

  // Gives the findings of earlier runs, with their hits so far.
  std::vector<Finding> Inherit();
  // Not while the ledger's `recording` is held.
  void PickUp();

  void Publish(const Finding& finding);
  // True the first time for a finding and a verdict that no other run has saved.
  bool TakeAsNews(const Finding& finding);
  // Those that have learnt a pattern, or that could not be saved. `again` repeats all that this run has
  // saved, since two runs that change one finding at once can undo each other's change.
  void PublishChanges(bool again = false);
  std::vector<Finding> Unsaved() const;  // Those of which the folder has nothing.

 private:
  using Version = std::tuple<Verdict, int, size_t, size_t, size_t>;
  static Version VersionOf(const Finding& finding);

  bool Adopt(const Finding& record);

  const OutDir& out_;
  Ledger& ledger_;
  const Tuning& tuning_;
  std::set<std::string> of_baseline_;
  std::mutex reading_;
  std::set<std::string> news_;
  mutable std::mutex mutex_;
  std::map<std::string, Version> stored_;
  std::set<std::string> published_;
  std::set<std::pair<std::string, Verdict>> told_;
};

}  // namespace mpifuzz
