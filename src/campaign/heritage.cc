#include "src/campaign/heritage.h"

namespace mpifuzz {

bool Heritage::TryNext(Transports& transports, Runner& runner, Inbox& inbox) try {
  if (next_ == findings_.size()) return false;
  const Baseline::Entry entry = findings_.Try(next_++, transports, runner);
  const std::optional<size_t> index = ledger_.FindByName(entry.record.id);
  if (!index) return true;
  if (!entry.Counts()) ledger_.Withdraw(*index);
  if (entry.standing != Standing::kStillFails) return true;
  if (entry.record.verdict == Verdict::kUnconfirmed &&
      PatternsOf(entry.record, runner.target().tuning()).empty()) {
    inbox.Put({.make_case = [failed = entry.failed] { return failed->c; },
               .failure = entry.failed->failure,
               .diagnosis = entry.failed->diagnosis});
  } else if (entry.failed->diagnosis.site != 0 &&
             !std::ranges::contains(entry.record.clues, entry.failed->diagnosis.site, &Clue::site)) {
    for (const Pattern& pattern : entry.patterns)
      ledger_.AddPattern(*index, pattern, entry.record.verdict == Verdict::kViolation);
  }
  return true;
} catch (const TimeUp&) {
  return false;
}

}  // namespace mpifuzz
