// The findings that a folder had when a run began. They steer at once, and are tried when there is time,
// since the library may have been rebuilt.
#pragma once

#include "src/campaign/baseline.h"
#include "src/campaign/inbox.h"
#include "src/campaign/ledger.h"

namespace mpifuzz {

// For one thread.
class Heritage {
 public:
  // The ledger must have adopted them.
  Heritage(std::vector<Finding> findings, const Target& target, Ledger& ledger)
      : findings_(std::move(findings), target), ledger_(ledger) {}

  // One that has gone leaves the ledger, and one that no run had time to examine goes to the inbox. False if
  // all have been tried.
  bool TryNext(Transports& transports, Runner& runner, Inbox& inbox);

  std::vector<Baseline::Entry> entries() const { return findings_.entries(); }

 private:
  Baseline findings_;
  Ledger& ledger_;
  size_t next_ = 0;
};

}  // namespace mpifuzz
