// Decides what each new failure is: a duplicate, or a finding to minimize, confirm and save.
#pragma once

#include <functional>
#include <map>

#include "src/campaign/comparison.h"
#include "src/campaign/confirm.h"
#include "src/campaign/division.h"
#include "src/campaign/inbox.h"
#include "src/campaign/known_bugs.h"
#include "src/campaign/ledger.h"

namespace mpifuzz {

// What all the triages of a run share.
struct TriageContext {
  Ledger& ledger;
  KnownBugs& known_bugs;
  Comparison& comparison;
  const Deadline& hurry;                        // After it, minimizing stops short.
  std::function<void(const Finding&)> publish;  // Called for a new finding, and again when it changes.
  int runs_at_once = 1;                         // Of a new finding's program. MeasureOne makes the rest.
  Division* division = nullptr;                 // Null if the run minds no other.
  std::function<void()> pick_up = [] {};        // Brings what other runs have found into the ledger.
};

class Triage {
 public:
  // After the runner's deadline, failures are kept unexamined.
  Triage(Runner& runner, const TriageContext& context)
      : runner_(runner), context_(context), ledger_(context.ledger), hurry_(context.hurry) {}

  // For one that a search runs beside another triage.
  void LeaveLongWork() { leaves_long_work_ = true; }

  // Gives a turn to a sighting that was taken from the inbox.
  void Work(Inbox& inbox, Sighting sighting);
  // Completes the rate of one finding. False if none needs it.
  bool MeasureOne();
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
  bool Dismiss(const Sighting& sighting);
  bool Handle(Sighting& sighting);
  bool Examine(Sighting& sighting);

  bool StartTrail(Sighting& sighting, Investigator& investigator);
  void Record(Investigator& investigator, Investigation investigation, const Sighting& sighting);
  std::optional<size_t> FindKnown(const Investigation& investigation, const KnownBugs::Bug* bug,
                                  bool solid) const;
  Confirmed ConfirmAndMeasure(const Investigation& investigation, const KnownBugs::Bug* bug,
                              const Results& others);
  void Learn(size_t index, const Investigation& investigation, const KnownBugs::Bug* bug, bool solid);
  void Fold(size_t index, const Investigation& investigation, const KnownBugs::Bug* bug,
            const Sighting& sighting);
  bool StartFromPast(Sighting& sighting, Investigator& investigator, const FailedCase& seen,
                     bool at_times = false);
  void KeepAsSeen(const FailedCase& seen, const Sighting& sighting, bool examined, int64_t hits);
  void NoteUnreproduced(Sighting& sighting);
  void ReleaseHeld(Seconds older_than);

  Runner& runner_;
  const TriageContext& context_;
  Ledger& ledger_;
  const Deadline& hurry_;
  bool leaves_long_work_ = false;
  std::map<Key, Effort> recalls_;  // What they were granted so far.
  std::map<Key, int> unreproduced_;
  std::map<Key, Held> held_;             // Failures that did not repeat, and are not written up yet.
  std::map<size_t, int> confirmations_;  // Further tries, by unconfirmed finding.
  std::map<Key, size_t> hurried_;        // The one finding for each symptom that is made after `hurry`.
};

}  // namespace mpifuzz
