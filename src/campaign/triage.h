// Decides what each new failure is: a duplicate, or a finding to minimize, confirm and save.
#pragma once

#include <functional>
#include <map>

#include "src/campaign/inbox.h"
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

  // Gives a turn to a sighting that was taken from the inbox.
  void Work(Inbox& inbox, Sighting sighting);
  // Writes up what was held back, and stops the ranks.
  void Finish();

 private:
  // What failures with no pattern are told apart by: the symptom, and the site of a sanitizer's report.
  using Key = std::pair<Symptom, uint64_t>;
  static Key KeyOf(const Diagnosis& diagnosis);

  struct Held {
    Sighting sighting;
    Clock::time_point since;
    int64_t count = 0;
  };

  // These give whether the sighting is dealt with.
  bool Handle(Sighting& sighting);
  bool Examine(Sighting& sighting);

  bool StartTrail(Sighting& sighting, Investigator& investigator);
  void Record(Investigator& investigator, Investigation investigation, const Sighting& sighting);
  void Fold(size_t index, const Investigation& investigation, const Sighting& sighting);
  void KeepAsSeen(const FailedCase& seen, const Sighting& sighting, bool examined, int64_t hits);
  void NoteUnreproduced(Sighting& sighting);
  void ReleaseHeld(Seconds older_than);

  Runner& runner_;
  Ledger& ledger_;
  std::string library_;
  const Deadline& hurry_;
  Publish publish_;
  std::map<Key, int> unreproduced_;
  std::map<Key, Held> held_;             // Failures that did not repeat, and are not written up yet.
  std::map<size_t, int> confirmations_;  // Further tries, by unconfirmed finding.
  std::map<Key, size_t> hurried_;        // The one finding for each symptom that is made after `hurry`.
};

}  // namespace mpifuzz
