#include "src/campaign/triage.h"

#include "src/campaign/confirm.h"
#include "src/campaign/describe.h"
#include "src/case/print.h"

namespace mpifuzz {
namespace {

// For each symptom or finding. Each try costs launches.
constexpr int kThoroughTries = 5;

}  // namespace

void Triage::Handle(const Sighting& sighting) {
  if (!sighting.recheck && ledger_.Attribute(sighting.diagnosis, 0)) return;
  auto t0=Clock::now(); //DBG
  const Effort before = runner_.effort();
  const FailedCase seen(sighting.make_case(), sighting.failure);
  try {
    hurry_.ThrowIfPassed();
    Examine(seen, sighting);
  } catch (const TimeUp&) {
    if (!sighting.recheck) KeepAsSeen(seen, sighting, false);
  }
  if (getenv("DBG")) fprintf(stderr,"DBG area %d kind %d recheck %d effort %ld took %.3f\n",(int)seen.diagnosis.symptom.area,(int)seen.failure.kind,sighting.recheck,runner_.effort()-before,Seconds(Clock::now()-t0).count()); //DBG
  if (sighting.recheck) ledger_.FinishRecheck(runner_.effort() - before);
}

void Triage::Examine(const FailedCase& seen, const Sighting& sighting) {
  Investigator investigator(runner_, ledger_.Patterns(), hurry_);
  const bool thorough = !sighting.recheck && unreproduced_[seen.diagnosis.symptom] < kThoroughTries;
  const std::optional<FailedCase> again = investigator.Reproduce(seen, thorough);
  if (!again) {
    // A hang that passes when given longer was only slow.
    if (sighting.recheck || seen.failure.kind == Failure::kHang) return;
    ++unreproduced_[seen.diagnosis.symptom];
    return KeepAsSeen(seen, sighting, true);
  }
  if (!sighting.recheck && ledger_.Attribute(again->diagnosis, 0)) return;
  const Investigation investigation = investigator.Investigate(*again);
  // A case that was cut short in minimizing only looks different from the known one.
  if (sighting.recheck && hurry_.Passed()) return;
  const size_t finding = Record(investigation, *again, sighting);
  const bool known_form = ledger_.FindingAt(finding).case_text == PrintCase(investigation.minimal.c);
  if (ledger_.AddPattern(finding, investigation.pattern) && !known_form && ledger_.AddVariant(finding, PrintCase(investigation.minimal.c))) {
    publish_(ledger_.FindingAt(finding));
  }
  if (investigation.consequence) ledger_.AddPattern(finding, *investigation.consequence);
  // Ranks that went on after a fault may hold anything.
  if (again->failure.kind == Failure::kCrash && !sighting.recheck) runner_.StopAll();
}

size_t Triage::Record(const Investigation& investigation, const FailedCase& original,
                      const Sighting& sighting) {
  const Pattern& pattern = investigation.pattern;
  const Traits& minimal = investigation.minimal.diagnosis.traits;
  std::optional<size_t> known = ledger_.FindDuplicate(pattern, minimal, true);
  if (!known) known = ledger_.FindById(FindingId(pattern.symptom, pattern.needed));
  if (!known) {
    Finding finding = ConfirmedFinding(investigation, original, runner_, library_);
    const bool solid = finding.verdict == Verdict::kViolation && investigation.complete && finding.case_text == PrintCase(investigation.minimal.c);
    if (!solid && finding.verdict != Verdict::kHarnessError) known = ledger_.FindDuplicate(pattern, minimal, false);
    if (!known) {
      finding.first_seen_s = sighting.seen_s;
      publish_(finding);
      return ledger_.Add(std::move(finding));
    }
  }
  if (!sighting.recheck) ledger_.CountHit(*known);
  const Finding earlier = ledger_.FindingAt(*known);
  if (earlier.verdict == Verdict::kUnconfirmed && confirmations_[*known]++ < kThoroughTries) {
    Finding better = ConfirmedFinding(investigation, original, runner_, library_);
    better.id = earlier.id;
    if (better.verdict == Verdict::kViolation) {
      ledger_.Replace(*known, std::move(better));
      publish_(ledger_.FindingAt(*known));
    }
  }
  return *known;
}

// With no minimal case there is no pattern, so there is one such finding for each symptom.
void Triage::KeepAsSeen(const FailedCase& seen, const Sighting& sighting, bool examined) {
  if (ledger_.AttributeLoosely(seen.diagnosis)) return;
  const Pattern pattern{.symptom = seen.diagnosis.symptom};
  if (const std::optional<size_t> known = ledger_.FindById(FindingId(pattern.symptom, pattern.needed)))
    return ledger_.CountHit(*known);
  Finding finding = WriteUp(seen, pattern, runner_.target(), library_);
  if (finding.verdict == Verdict::kUnconfirmed) {
    finding.remark =
        examined ? "This failed once, but not again when run alone. An earlier case in the same process may "
                   "have caused it."
                 : "The run ended before this could be examined; `mpifuzz minimize input.case` does that.";
    if (pattern.symptom.area == Area::kDisputedBounds) finding.verdict = Verdict::kUnspecified;
  }
  finding.output = sighting.last_words;
  finding.first_seen_s = sighting.seen_s;
  publish_(finding);
  ledger_.Add(std::move(finding));
}

}  // namespace mpifuzz
