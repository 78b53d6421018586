#include "src/campaign/baseline.h"

#include "src/store/versions.h"

namespace mpifuzz {
namespace {

bool FailsAsBefore(const Finding& record, const FailedCase& failed) {
  const std::string now = Stored({.symptom = failed.diagnosis.symptom}).symptom;
  // A folder of the first format names no warning as such.
  return record.patterns.empty() || std::ranges::any_of(record.patterns, [&](const StoredPattern& pattern) {
           return now.starts_with(pattern.symptom);
         });
}

// Sites differ from build to build.
void LearnSite(Baseline::Entry& entry, const FailedCase& failed) {
  entry.failed = std::make_shared<FailedCase>(failed);
  const Diagnosis& diagnosis = failed.diagnosis;
  const bool is_report = diagnosis.symptom.area == Area::kSanitized;
  if (entry.patterns.empty() || is_report)
    entry.patterns.insert(entry.patterns.begin(), {.symptom = diagnosis.symptom,
                                                   .needed = diagnosis.traits,
                                                   .setup = failed.c.setup,
                                                   .seldom = failed.c.runs > 1});
  for (Pattern& pattern : entry.patterns) {
    if (pattern.symptom != diagnosis.symptom) continue;
    pattern.site = diagnosis.site;
    pattern.gave_up = diagnosis.gave_up;
    pattern.family = failed.failure.family;
  }
}

}  // namespace

Baseline::Baseline(std::vector<Finding> findings, const Target& target) {
  const std::string library = target.name();
  for (Finding& record : findings) {
    const bool is_shipped = !record.upstream.empty() && record.known.empty();
    if (is_shipped && !MayAffect(record, library)) continue;
    std::vector<Pattern> patterns = PatternsOf(record, target.tuning());
    entries_.push_back({std::move(record), std::move(patterns)});
  }
}

Baseline::Entry Baseline::Try(size_t index, Transports& transports, Runner& runner) {
  constexpr int kTries = 2;
  std::unique_lock lock(mutex_);
  Entry entry = entries_[index];
  lock.unlock();
  if (entry.record.case_text.empty()) return entry;
  const Case c = ParseCase(entry.record.case_text, entry.record.id);
  for (int tries = 0; tries < kTries && entry.standing != Standing::kStillFails; ++tries) {
    // Most still fail, and each would cost a launch. A forked rank may hang for reasons of its own.
    const Forking forking(runner, tries == 0 && entry.record.kind != "hang");
    const Outcome outcome = Replay(c, transports, runner, kSearchHangLimit);
    if (outcome.result == Result::kSkipped || (!outcome.failed && !outcome.note.empty())) return entry;
    entry.standing = !outcome.failed                                ? Standing::kFixed
                     : FailsAsBefore(entry.record, *outcome.failed) ? Standing::kStillFails
                                                                    : Standing::kFailsOtherwise;
    if (entry.standing == Standing::kStillFails) LearnSite(entry, *outcome.failed);
    const Forking launching(runner, false);
    if (!outcome.failed && tries == 0) runner.RestartFor(c);
  }
  if (entry.standing != Standing::kStillFails && entry.record.MayPass()) entry.standing = Standing::kNotTried;
  lock.lock();
  return entries_[index] = entry;
}

std::vector<Baseline::Entry> Baseline::entries() const {
  const std::scoped_lock lock(mutex_);
  return entries_;
}

}  // namespace mpifuzz
