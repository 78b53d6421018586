// All that a run writes to its folder and reads from it, and when. If the folder cannot be written, the run
// is to stop, and what it has found is saved in the room that it has kept for that.
#pragma once

#include "src/campaign/corpus_pool.h"
#include "src/campaign/coverage_record.h"
#include "src/campaign/division.h"

namespace mpifuzz {

class Keeping {
 public:
  struct Parts {
    const OutDir& out;
    Membership& membership;
    Ledger& ledger;
    const Coverage& coverage;
    CorpusPool* pool;   // Null for a blind search.
    bool minds_others;  // Otherwise it only writes, once it has started.
  };
  // Throws SetupError.
  Keeping(const Parts& parts, const Tuning& tuning, const std::vector<Finding>& baseline);

  // Those that the folder had, if the run minds others.
  const std::vector<Finding>& inherited() const { return inherited_; }

  // These are for any thread.
  Division* division() { return parts_.minds_others ? &division_ : nullptr; }
  void PickUp();
  bool Publish(const Finding& finding);  // Gives whether it, or its verdict, is news.
  bool HasFailed() const { return failed_; }

  // Does whatever is due.
  void Tick(const std::function<Stats()>& stats);
  void Save(const Stats& stats);
  // Gives a summary of the coverage, if its sources are known within `patience`. Throws SetupError if any
  // writing has failed.
  std::string End(const Stats& stats, Seconds patience);

 private:
  void Try(const std::function<void()>& write);
  void ExchangeCorpus(bool reads);
  void SumUp();

  const Parts parts_;
  SharedFindings findings_;
  Division division_{parts_.out, parts_.membership, findings_};
  CoverageRecord coverage_{parts_.coverage, parts_.out};
  std::vector<Finding> inherited_;
  Clock::time_point exchanged_, summed_up_ = Clock::now();
  std::once_flag failing_;
  std::string failure_;
  std::atomic<bool> failed_ = false;
};

}  // namespace mpifuzz
