#include "src/campaign/triage.h"

#include "src/campaign/recall.h"
#include "src/campaign/write_up.h"
#include "src/case/errors.h"
#include "src/case/print.h"
#include "src/store/versions.h"

namespace mpifuzz {
namespace {

// For each symptom or finding. Each try costs launches.
constexpr int kThoroughTries = 5, kRecalls = 3;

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
  const Effort before = runner_.effort() + sighting.advance;
  bool finished = Dismiss(sighting);
  // Once the search has ended there is no later to come back at.
  if (!finished && context_.division != nullptr && !sighting.recheck && !sighting.begun &&
      !inbox.IsClosed()) {
    if (const std::optional<Seconds> wait = context_.division->Begin(sighting.Subject()))
      return inbox.PutOff(std::move(sighting), *wait);
    sighting.begun = true;
    finished = Dismiss(sighting);
  }
  sighting.takes_long = false;
  finished = finished || (Handle(sighting) && !sighting.takes_long);
  if (finished && sighting.begun) context_.division->End(sighting.Subject());
  const Effort spent = runner_.effort() + (finished ? 0 : sighting.advance) - before;
  if (sighting.recheck) ledger_.ChargeRecheck(spent, finished);
  inbox.Done(std::move(sighting), spent, finished);
  ReleaseHeld(kHoldTime);
}

bool Triage::MeasureOne() {
  const auto unmeasured = ledger_.TakeUnmeasured();
  if (!unmeasured) return false;
  const auto& [index, failed] = *unmeasured;
  Finding finding = ledger_.FindingAt(index);
  MeasureRate(finding, failed, kRunsOfRate, runner_);
  ledger_.Replace(index, std::move(finding));
  context_.publish(ledger_.FindingAt(index));
  return true;
}

void Triage::Finish() {
  ReleaseHeld(Seconds::zero());
  runner_.CloseAll();
}

bool Triage::Dismiss(const Sighting& sighting) {
  const std::vector<FailedCase>& trail = sighting.trail.cases;
  if (sighting.recheck ? hurry_.Passed()
                       : ledger_.Attribute(trail.empty() ? sighting.diagnosis : trail.back().diagnosis, 0))
    return true;
  if (const auto hurried = hurried_.find(KeyOf(sighting.diagnosis)); hurried != hurried_.end()) {
    ledger_.CountHits(hurried->second, 1);
    return true;
  }
  return false;
}

bool Triage::Handle(Sighting& sighting) {
  const std::vector<FailedCase>& trail = sighting.trail.cases;
  try {
    return Examine(sighting);
  } catch (const TimeUp&) {
    if (sighting.recheck || NeedsLongerRun(sighting.diagnosis.symptom)) return true;
    const bool has_smaller = !trail.empty() && !NeedsLongerRun(trail.back().diagnosis.symptom);
    KeepAsSeen(has_smaller ? trail.back() : FailedCase(sighting.make_case(), sighting.failure), sighting,
               false, 1);
    return true;
  } catch (const Refused& refusal) {
    if (!refusal.dispensable) throw;
    NoteUnreproduced(sighting);
    return true;
  }
}

// False if there is nothing to minimize.
bool Triage::StartTrail(Sighting& sighting, Investigator& investigator) {
  runner_.deadline().ThrowIfPassed();
  const FailedCase seen(sighting.make_case(), sighting.failure);
  const bool thorough = !sighting.recheck && unreproduced_[KeyOf(seen.diagnosis)] < kThoroughTries;
  std::optional<FailedCase> again = investigator.Reproduce(seen, thorough);
  if (!again) return StartFromPast(sighting, investigator, seen);
  if (!sighting.recheck && ledger_.Attribute(again->diagnosis, 0)) return false;
  if (investigator.IsSteady(*again)) {
    sighting.trail.cases.push_back(std::move(*again));
    return true;
  }
  return StartFromPast(sighting, investigator, *again, true);
}

// For a failure that its case alone shows only `at_times`, or not at all. False if it is dealt with.
bool Triage::StartFromPast(Sighting& sighting, Investigator& investigator, const FailedCase& seen,
                           bool at_times) {
  const Symptom& symptom = seen.diagnosis.symptom;
  const bool worth_trying = !sighting.recheck && !sighting.trail.recalled && symptom.area != Area::kMemory &&
                            symptom.kind != Failure::kSanitizerWarning;
  if (worth_trying && symptom.kind != Failure::kHang && ledger_.AttributeLoosely(seen.diagnosis, false)) {
    if (!seen.failure.fatal) ledger_.DistrustRanks();
    return false;
  }
  sighting.takes_long = worth_trying && leaves_long_work_;
  if (sighting.takes_long) return false;
  std::optional<FailedCase> recalled;
  const Forking forking(runner_, true);
  // Early in a run, the search has better uses for the time.
  const Effort effort = std::clamp(ledger_.earned() / 20, kEffortOfTurn / 2, kEffortOfRecall);
  Effort& granted = recalls_[KeyOf(seen.diagnosis)];
  if (worth_trying && granted + effort <= effort * (symptom.kind == Failure::kHang ? 1 : kRecalls)) {
    granted += effort;
    recalled = Recall(seen, sighting.past, runner_, hurry_, effort);
  }
  if (!recalled && !at_times) {
    NoteUnreproduced(sighting);
    return false;
  }
  sighting.trail = recalled ? investigator.TrailOfRecalled(std::move(*recalled))
                            : Trail{.cases = {seen}, .recalled = true};
  return true;
}

void Triage::NoteUnreproduced(Sighting& sighting) {
  if (sighting.recheck || NeedsLongerRun(sighting.diagnosis.symptom)) return;
  if (!sighting.failure.fatal && sighting.failure.kind != Failure::kSanitizerWarning) ledger_.DistrustRanks();
  const Key key = KeyOf(sighting.diagnosis);
  ++unreproduced_[key];
  if (ledger_.AttributeLoosely(sighting.diagnosis)) return;
  sighting.trail = {};
  sighting.past = {};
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
  if (!trail.complete && sighting.advance == 0) investigator.Shrink(trail, kEffortOfTurn);
  // Every try of a recalled case may take a launch.
  if (!trail.complete && trail.spent < kEffortToShrink * (trail.recalled ? 3 : 1) && !hurry_.Passed())
    return false;
  if (trail.phantom)
    return !StartFromPast(sighting, investigator, FailedCase(sighting.make_case(), sighting.failure));
  // A case that was cut short in minimizing only looks different from the known one.
  if (sighting.recheck && !trail.complete) return true;
  // Other failures get as much time first.
  if (const Effort proof = EffortOfProof(trail); proof > kEffortOfTurn && runner_.by_clock() &&
                                                 !hurry_.Passed() &&
                                                 (sighting.advance == 0 || leaves_long_work_)) {
    sighting.advance = proof;
    sighting.takes_long = true;
    return false;
  }
  Record(investigator, investigator.Conclude(trail), sighting);
  if (trail.stateful) runner_.StopAll();
  return true;
}

std::optional<size_t> Triage::FindKnown(const Investigation& investigation, const KnownBugs::Bug* bug,
                                        bool solid) const {
  if (const std::optional<size_t> same = ledger_.FindByName(FindingId(investigation.pattern))) return same;
  if (const std::optional<size_t> same = bug == nullptr ? std::nullopt : ledger_.FindByName(bug->record.id))
    return same;
  const std::optional<size_t> kin =
      ledger_.FindDuplicate(investigation.pattern, investigation.Minimal().diagnosis.traits, solid);
  // Two shipped bugs are two, however alike.
  return kin && bug != nullptr && !ledger_.FindingAt(*kin).known.empty() ? std::nullopt : kin;
}

Confirmed Triage::ConfirmAndMeasure(const Investigation& investigation, const KnownBugs::Bug* bug,
                                    const Results& others) {
  Confirmed confirmed = Confirm(investigation, runner_);
  Finding& finding = confirmed.finding;
  const bool hangs = confirmed.failed.failure.kind == Failure::kHang;
  MeasureRate(finding, confirmed.failed, hangs || hurry_.Passed() ? 1 : context_.runs_at_once, runner_);
  Label(finding, bug);
  finding.libraries.merge(finding.case_text == PrintCase(investigation.Minimal().c)
                              ? Results(others)
                              : context_.comparison.Of(ParseCase(finding.case_text, finding.id)));
  return confirmed;
}

void Triage::Record(Investigator& investigator, Investigation investigation, const Sighting& sighting) {
  const FailedCase& minimal = investigation.Minimal();
  const Results others = context_.comparison.Of(minimal.c);
  for (const auto& [library, result] : others) {
    if (ProductOf(library) == ProductOf(runner_.target().name()))
      investigation.pattern.spread[library] = result;
  }
  const KnownBugs::Bug* const bug =
      context_.known_bugs.Matching(investigation.pattern, minimal.diagnosis.traits, runner_);
  if (const std::optional<size_t> known = FindKnown(investigation, bug, investigation.Solid()))
    return Fold(*known, investigation, bug, sighting);

  if (!investigator.Persists(investigation.trail)) return;
  auto [finding, failed, is_minimal] = ConfirmAndMeasure(investigation, bug, others);
  const bool solid = finding.verdict == Verdict::kViolation && is_minimal;
  const bool doubtful = !solid && finding.verdict != Verdict::kHarnessError;
  if (doubtful) runner_.StopAll();
  // Another triage may have recorded it meanwhile.
  context_.pick_up();
  std::unique_lock recording(ledger_.recording());
  if (const std::optional<size_t> known = FindKnown(investigation, bug, !doubtful && investigation.Solid())) {
    recording.unlock();
    return Fold(*known, investigation, bug, sighting);
  }
  finding.first_seen_s = sighting.seen_s;
  const bool unmeasured =
      finding.verdict == Verdict::kViolation && !finding.rate.IsFlaky() && finding.rate.runs < kRunsOfRate;
  const size_t index = ledger_.Add(std::move(finding));
  if (hurry_.Passed()) hurried_[KeyOf(sighting.diagnosis)] = index;
  Learn(index, investigation, bug, solid);
  context_.publish(ledger_.FindingAt(index));
  if (unmeasured) ledger_.PutUnmeasured(index, std::move(failed));
}

void Triage::Learn(size_t index, const Investigation& investigation, const KnownBugs::Bug* bug, bool solid) {
  ledger_.AddPattern(index, investigation.pattern, solid);
  if (investigation.consequence) ledger_.AddPattern(index, *investigation.consequence, solid);
  for (const Pattern& sibling : investigation.siblings) ledger_.AddPattern(index, sibling, solid);
  if (bug == nullptr) return;
  for (const Pattern& other_form : bug->patterns) ledger_.AddPattern(index, other_form, false);
}

void Triage::Fold(size_t index, const Investigation& investigation, const KnownBugs::Bug* bug,
                  const Sighting& sighting) {
  if (!sighting.recheck) ledger_.CountHits(index, 1);
  const Finding earlier = ledger_.FindingAt(index);
  const bool is_new = !ledger_.IsOfBaseline(index), solid = investigation.Solid();
  bool changed = false;
  if (is_new && earlier.verdict == Verdict::kUnconfirmed && confirmations_[index]++ < kThoroughTries) {
    Finding better =
        ConfirmAndMeasure(investigation, bug, context_.comparison.Of(investigation.Minimal().c)).finding;
    better.id = earlier.id;
    changed = better.verdict == Verdict::kViolation;
    if (changed) ledger_.Replace(index, std::move(better));
  }
  const std::string text = PrintCase(investigation.Minimal().c);
  if (ledger_.AddPattern(index, investigation.pattern, solid) && solid && !changed &&
      text != earlier.case_text)
    changed = ledger_.AddVariant(index, text);
  Learn(index, investigation, nullptr, solid);
  if (changed && is_new) context_.publish(ledger_.FindingAt(index));
}

// With no minimal case there is no pattern, so there is one such finding for each symptom.
void Triage::KeepAsSeen(const FailedCase& seen, const Sighting& sighting, bool examined, int64_t hits) {
  if (ledger_.AttributeLoosely(seen.diagnosis)) return;
  const std::scoped_lock recording(ledger_.recording());
  const Pattern pattern{.symptom = seen.diagnosis.symptom, .site = seen.diagnosis.site};
  std::optional<size_t> index = ledger_.FindByName(FindingId(pattern));
  if (index) {
    ledger_.CountHits(*index, hits);
  } else {
    Finding finding = WriteUp(seen, pattern, runner_.target());
    if (finding.verdict == Verdict::kUnconfirmed) {
      finding.remark =
          examined ? "This failed, but not again in fresh ranks. Chance or earlier cases in the same process "
                     "may have caused it."
                   : "The run ended before this could be examined; `mpifuzz minimize input.case` does that.";
      if (pattern.symptom.area == Area::kDisputedBounds) finding.verdict = Verdict::kUnspecified;
    }
    finding.hits = hits;
    finding.output = PublicText(sighting.last_words, runner_.target());
    finding.first_seen_s = sighting.seen_s;
    index = ledger_.Add(finding);
    context_.publish(finding);
  }
  if (!examined) hurried_[KeyOf(sighting.diagnosis)] = *index;
}

}  // namespace mpifuzz
