// Keeps an instrumented library's coverage in the output folder. Does nothing for another library.
#pragma once

#include <future>

#include "src/launch/coverage.h"
#include "src/launch/symbolizer.h"
#include "src/store/out_dir.h"

namespace mpifuzz {

class CoverageRecord {
 public:
  // Takes over the edges of earlier runs, and starts to look up the sources of all, which takes seconds.
  CoverageRecord(const Coverage& coverage, const OutDir& out);
  ~CoverageRecord() { give_up_.NoLaterThan(Seconds::zero()); }
  CoverageRecord(const CoverageRecord&) = delete;
  CoverageRecord& operator=(const CoverageRecord&) = delete;

  // With those that other runs have saved meanwhile.
  void SaveEdges();

  // Gives its summary, or "" if there is none: the sources may not be known within `patience`.
  std::string SaveReport(const std::string& library, Seconds patience);

 private:
  void AdoptEdges() const;

  const Coverage& coverage_;
  const OutDir& out_;
  int64_t saved_edges_ = 0;
  Deadline give_up_;
  std::future<std::vector<InlineChain>> sources_;  // Of the edges of all modules.
};

}  // namespace mpifuzz
