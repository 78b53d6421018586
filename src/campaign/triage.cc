#include "src/campaign/triage.h"

#include "src/campaign/confirm.h"
#include "src/campaign/describe.h"
#include "src/case/errors.h"
#include "src/case/print.h"

namespace mpifuzz {
namespace {

// For each symptom or finding. Each try costs launches.
constexpr int kThoroughTries = 5;

// Only failures that kill their ranks come near these.
constexpr Effort kEffortOfTurn = 1'500'000, kEffortToShrink = 10'000'000;

// A failure that does not repeat often comes from a bug that is about to be pinned down.
constexpr Seconds kHoldTime{60};

// Until a longer run shows it again, a hang is only slowness and a leak only a cache.
bool NeedsLongerRun(const Symptom& symptom) {
  return symptom.kind == Failure::kHang || symptom.area == Area::kMemory;
}

}  // namespace

Triage::Key Triage::KeyOf(const Diagnosis& diagnosis) {
  return {diagnosis.symptom, diagnosis.symptom.area == Area::kSanitized ? diagnosis.site : 0};
}

void Triage::Work(Inbox& inbox, Sighting sighting) {
  const Effort before = runner_.effort();
  const bool finished = Handle(sighting);
  const Effort spent = runner_.effort() - before;
  if (sighting.recheck) ledger_.ChargeRecheck(spent, finished);
  inbox.Done(std::move(sighting), spent, finished);
  ReleaseHeld(kHoldTime);
}

void Triage::Finish() {
  ReleaseHeld(Seconds::zero());
  runner_.CloseAll();
}

bool Triage::Handle(Sighting& sighting) {
  const std::vector<FailedCase>& trail = sighting.trail.cases;
  if (sighting.recheck ? hurry_.Passed()
                       : ledger_.Attribute(trail.empty() ? sighting.diagnosis : trail.back().diagnosis, 0))
    return true;
  if (const auto hurried = hurried_.find(KeyOf(sighting.diagnosis)); hurried != hurried_.end()) {
    ledger_.CountHits(hurried->second, 1);
    return true;
  }
  try {
    return Examine(sighting);
  } catch (const TimeUp&) {
    if (sighting.recheck || NeedsLongerRun(sighting.diagnosis.symptom)) return true;
    const bool has_smaller = !trail.empty() && !NeedsLongerRun(trail.back().diagnosis.symptom);
    KeepAsSeen(has_smaller ? trail.back() : FailedCase(sighting.make_case(), sighting.failure), sighting,
               false, 1);
    return true;
  } catch (const Refused&) {
    if (sighting.diagnosis.setup.empty()) throw;
    NoteUnreproduced(sighting);
    return true;
  }
}

// False if there is nothing to minimize.
bool Triage::StartTrail(Sighting& sighting, Investigator& investigator) {
  runner_.deadline().ThrowIfPassed();
  const FailedCase seen(sighting.make_case(), sighting.failure);
  const bool thorough = !sighting.recheck && unreproduced_[KeyOf(seen.diagnosis)] < kThoroughTries;
  if (std::optional<FailedCase> again = investigator.Reproduce(seen, thorough)) {
    if (!sighting.recheck && ledger_.Attribute(again->diagnosis, 0)) return false;
    sighting.trail.cases.push_back(std::move(*again));
    return true;
  }
  NoteUnreproduced(sighting);
  return false;
}

void Triage::NoteUnreproduced(Sighting& sighting) {
  if (sighting.recheck || NeedsLongerRun(sighting.diagnosis.symptom)) return;
  if (!sighting.failure.fatal && sighting.failure.kind != Failure::kSanitizerWarning) ledger_.DistrustRanks();
  const Key key = KeyOf(sighting.diagnosis);
  ++unreproduced_[key];
  if (ledger_.AttributeLoosely(sighting.diagnosis)) return;
  sighting.trail = {};
  ++held_.try_emplace(key, Held{sighting, Clock::now()}).first->second.count;
}

void Triage::ReleaseHeld(Seconds older_than) {
  std::erase_if(held_, [&](const auto& entry) {
    const Held& held = entry.second;
    if (Clock::now() - held.since < older_than) return false;
    KeepAsSeen(FailedCase(held.sighting.make_case(), held.sighting.failure), held.sighting, true, held.count);
    return true;
  });
}

bool Triage::Examine(Sighting& sighting) {
  Investigator investigator(runner_, ledger_.Patterns(), hurry_);
  Trail& trail = sighting.trail;
  if (trail.cases.empty() && !StartTrail(sighting, investigator)) return true;
  investigator.Shrink(trail, kEffortOfTurn);
  if (!trail.complete && trail.spent < kEffortToShrink && !hurry_.Passed()) return false;
  if (trail.phantom) {
    NoteUnreproduced(sighting);
    return true;
  }
  // A case that was cut short in minimizing only looks different from the known one.
  if (sighting.recheck && !trail.complete) return true;
  Record(investigator, investigator.Conclude(trail), sighting);
  // Ranks that went on after a fault may hold anything.
  if (trail.stateful || (trail.cases.back().failure.kind == Failure::kCrash && !sighting.recheck))
    runner_.StopAll();
  return true;
}

void Triage::Record(Investigator& investigator, Investigation investigation, const Sighting& sighting) {
  const Pattern& pattern = investigation.pattern;
  const Traits minimal = investigation.Minimal().diagnosis.traits;
  std::optional<size_t> known = ledger_.FindDuplicate(pattern, minimal, investigation.Solid());
  if (!known) known = ledger_.FindById(FindingId(pattern));
  if (known) return Fold(*known, investigation, sighting);

  if (!investigator.Persists(investigation.trail)) return;
  Finding finding = ConfirmedFinding(investigation, runner_, library_);
  const bool solid =
      finding.verdict == Verdict::kViolation && finding.case_text == PrintCase(investigation.Minimal().c);
  const bool doubtful = !solid && finding.verdict != Verdict::kHarnessError;
  if (doubtful) runner_.StopAll();
  // Another triage may have recorded it meanwhile.
  std::unique_lock recording(ledger_.recording());
  known = ledger_.FindDuplicate(pattern, minimal, !doubtful && investigation.Solid());
  if (!known) known = ledger_.FindById(finding.id);
  if (known) {
    recording.unlock();
    return Fold(*known, investigation, sighting);
  }
  finding.first_seen_s = sighting.seen_s;
  publish_(finding);
  const size_t index = ledger_.Add(std::move(finding));
  if (hurry_.Passed()) hurried_[KeyOf(sighting.diagnosis)] = index;
  ledger_.AddPattern(index, pattern, solid);
  if (investigation.consequence) ledger_.AddPattern(index, *investigation.consequence, solid);
}

void Triage::Fold(size_t index, const Investigation& investigation, const Sighting& sighting) {
  if (!sighting.recheck) ledger_.CountHits(index, 1);
  const Finding earlier = ledger_.FindingAt(index);
  bool changed = false;
  if (earlier.verdict == Verdict::kUnconfirmed && confirmations_[index]++ < kThoroughTries) {
    Finding better = ConfirmedFinding(investigation, runner_, library_);
    better.id = earlier.id;
    changed = better.verdict == Verdict::kViolation;
    if (changed) ledger_.Replace(index, std::move(better));
  }
  const bool solid = investigation.Solid();
  const std::string text = PrintCase(investigation.Minimal().c);
  if (ledger_.AddPattern(index, investigation.pattern, solid) && solid && !changed &&
      text != earlier.case_text)
    changed = ledger_.AddVariant(index, text);
  if (investigation.consequence) ledger_.AddPattern(index, *investigation.consequence, solid);
  if (changed) publish_(ledger_.FindingAt(index));
}

// With no minimal case there is no pattern, so there is one such finding for each symptom.
void Triage::KeepAsSeen(const FailedCase& seen, const Sighting& sighting, bool examined, int64_t hits) {
  if (ledger_.AttributeLoosely(seen.diagnosis)) return;
  const std::scoped_lock recording(ledger_.recording());
  const Pattern pattern{.symptom = seen.diagnosis.symptom, .site = seen.diagnosis.site};
  std::optional<size_t> index = ledger_.FindById(FindingId(pattern));
  if (index) {
    ledger_.CountHits(*index, hits);
  } else {
    Finding finding = WriteUp(seen, pattern, runner_.target(), library_);
    if (finding.verdict == Verdict::kUnconfirmed) {
      finding.remark =
          examined ? "This failed once, but not again when run alone. An earlier case in the same process "
                     "may have caused it."
                   : "The run ended before this could be examined; `mpifuzz minimize input.case` does that.";
      if (pattern.symptom.area == Area::kDisputedBounds) finding.verdict = Verdict::kUnspecified;
    }
    finding.hits = hits;
    finding.output = sighting.last_words;
    finding.first_seen_s = sighting.seen_s;
    publish_(finding);
    index = ledger_.Add(std::move(finding));
  }
  if (!examined) hurried_[KeyOf(sighting.diagnosis)] = *index;
}

}  // namespace mpifuzz
