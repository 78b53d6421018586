// The findings that count as known in a run, and whether the library still has them.
#pragma once

#include "src/campaign/known_bugs.h"
#include "src/store/stats.h"

namespace mpifuzz {

// Thread-safe.
class Baseline {
 public:
  // Leaves out the shipped bugs that this version should not have, since they would be new in it.
  Baseline(std::vector<Finding> findings, const Target& target);

  struct Entry {
    Finding record;
    std::vector<Pattern> patterns;
    Standing standing = Standing::kNotTried;
    std::shared_ptr<const FailedCase> failed{};  // If it still fails.

    bool Counts() const { return standing == Standing::kNotTried || standing == Standing::kStillFails; }
  };

  // Runs the case of an entry. A bug that has gone must not excuse a new one like it. Throws TimeUp.
  Entry Try(size_t index, Transports& transports, Runner& runner);

  size_t size() const { return entries_.size(); }
  std::vector<Entry> entries() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace mpifuzz
