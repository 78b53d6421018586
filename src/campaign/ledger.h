// What a campaign knows so far: its findings, their patterns, and how much time each may still take.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "src/campaign/breadth.h"
#include "src/campaign/effort.h"
#include "src/campaign/pattern.h"
#include "src/store/finding.h"

namespace mpifuzz {

// Thread-safe.
class Ledger {
 public:
  explicit Ledger(const Breadth& breadth) : breadth_(breadth) {}

  // The search has done this much work; known failures earn their share of it.
  void Earn(Effort effort);
  Effort earned() const;

  // The patterns that can show under `setup` and have used up their share. One that seldom fails is seldom
  // avoided.
  std::vector<Traits> Avoided(const Setup& setup = {}) const;

  // The subjects of the bugs that end their ranks, each by itself. Such bugs come in families.
  std::vector<Traits> Hazards(const Setup& setup) const;

  // Counts a failure that a pattern explains, and charges the pattern `cost`. False if none does.
  bool Attribute(const Diagnosis& diagnosis, Effort cost);

  // For a failure that cannot be examined: counts it if a known bug may have caused it in another way.
  // With `any_damage`, so may every bug that damages its process.
  bool AttributeLoosely(const Diagnosis& diagnosis, bool any_damage = true);

  // A second bug can hide behind a pattern, so some explained failures are minimized anyway. Whoever gets
  // true must end with a ChargeRecheck that is `finished`.
  bool StartRecheck(const Diagnosis& diagnosis);
  void ChargeRecheck(Effort spent, bool finished);

  // A failure that does not repeat suggests that the search's ranks are damaged.
  void DistrustRanks() { ++distrust_; }
  int64_t distrust() const { return distrust_; }

  std::vector<Pattern> Patterns() const;
  // Those that are new, or those of the baseline.
  std::vector<Finding> Findings(bool of_baseline = false) const;
  size_t FindingCount() const;                  // Of the new ones.
  std::map<std::string, int64_t> Hits() const;  // Of the new ones, in this run.
  Finding FindingAt(size_t index) const;
  bool IsOfBaseline(size_t index) const;
  // The finding that a minimized failure belongs to. One that is not `solid`, because it could not be fully
  // minimized or confirmed, has an unreliable pattern and joins any relative.
  std::optional<size_t> FindDuplicate(const Pattern& found, const Traits& minimal, bool solid) const;
  // By its ID, or by the shipped bug that it is or matches.
  std::optional<size_t> FindByName(const std::string& name) const;

  // These are avoided whatever their credit, until they are replaced.
  void Shun(std::vector<Pattern> patterns);

  // Held from looking for a finding to adding it.
  std::mutex& recording() { return recording_; }
  size_t Add(Finding finding, bool of_baseline = false);
  // One from the folder, which joins the one of its ID if there is such.
  size_t Adopt(Finding record);
  // It then explains nothing, and is not listed.
  void Withdraw(size_t index);
  void Replace(size_t index, Finding finding);  // Keeps the hits and the time first seen.
  void CountHits(size_t index, int64_t hits);
  bool AddVariant(size_t index, std::string case_text);  // False if the finding has enough.

  // False if it adds nothing, or if it is not `solid` and would claim too much.
  bool AddPattern(size_t finding, const Pattern& pattern, bool solid);

  // A confirmed finding waits here for its rate to be measured.
  void PutUnmeasured(size_t index, FailedCase failed);
  std::optional<std::pair<size_t, FailedCase>> TakeUnmeasured();

 private:
  enum class Origin : uint8_t { kCampaign, kBaseline, kWithdrawn };

  struct Known {
    Pattern pattern;
    size_t finding;
    double share;  // Of the search's effort, for running into this failure.
    double credit;
    bool steers;  // Otherwise it covers much that passes, and explains only failures that do not repeat.
    std::vector<Traits> hazards;
    int64_t last_recheck = 0;
  };

  void Note(const Known& known);
  Known* Explaining(const Diagnosis& diagnosis);
  Known* WidenedBySite(const Diagnosis& diagnosis);

  const Breadth& breadth_;
  std::atomic<int64_t> distrust_ = 0;
  mutable std::mutex mutex_;
  std::mutex recording_;
  std::vector<Finding> findings_;
  std::vector<Origin> origins_;  // By finding.
  std::vector<Known> known_;
  std::vector<Pattern> shunned_;
  std::deque<std::pair<size_t, FailedCase>> unmeasured_;
  Effort earned_ = 0, recheck_credit_ = 0;
  int64_t rechecks_ = 0;
  bool rechecking_ = false;
};

}  // namespace mpifuzz
