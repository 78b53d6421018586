// Decides what each new failure is: a duplicate, or a finding to minimize, confirm and save.
#pragma once

#include <functional>
#include <map>

#include "src/campaign/inbox.h"
#include "src/campaign/investigate.h"
#include "src/campaign/ledger.h"

namespace mpifuzz {

class Triage {
 public:
  // Called for a new finding, and again when it changes.
  using Publish = std::function<void(const Finding&)>;

  // After `hurry`, minimizing stops short. After the runner's deadline, failures are kept unexamined.
  Triage(Runner& runner, Ledger& ledger, std::string library, const Deadline& hurry, Publish publish)
      : runner_(runner),
        ledger_(ledger),
        library_(std::move(library)),
        hurry_(hurry),
        publish_(std::move(publish)) {}

  void Handle(const Sighting& sighting);

 private:
  void Examine(const FailedCase& seen, const Sighting& sighting);
  size_t Record(const Investigation& investigation, const FailedCase& original, const Sighting& sighting);
  void KeepAsSeen(const FailedCase& seen, const Sighting& sighting, bool examined);

  Runner& runner_;
  Ledger& ledger_;
  std::string library_;
  const Deadline& hurry_;
  Publish publish_;
  std::map<Symptom, int> unreproduced_;
  std::map<size_t, int> confirmations_;  // Further tries, by unconfirmed finding.
};

}  // namespace mpifuzz
