#include "src/campaign/shared_findings.h"

#include "src/campaign/known_bugs.h"
#include "src/report/markdown.h"
#include "src/store/pattern_words.h"

namespace mpifuzz {

SharedFindings::SharedFindings(const OutDir& out, Ledger& ledger, const Tuning& tuning,
                               const std::vector<Finding>& baseline)
    : out_(out), ledger_(ledger), tuning_(tuning) {
  for (const Finding& known : baseline) of_baseline_.insert({known.id, known.known});
  of_baseline_.erase("");
}

SharedFindings::Version SharedFindings::VersionOf(const Finding& finding) {
  return {finding.verdict, finding.rate.runs, finding.patterns.size(), finding.clues.size(),
          finding.variants.size()};
}

bool SharedFindings::Adopt(const Finding& record) {
  const auto is_readable = [](const StoredPattern& pattern) { return ProblemIn(pattern).empty(); };
  if (of_baseline_.contains(record.id) || of_baseline_.contains(record.known) ||
      record.verdict == Verdict::kHarnessError || !std::ranges::all_of(record.patterns, is_readable))
    return false;
  const std::scoped_lock recording(ledger_.recording());
  const size_t index = ledger_.Adopt(record);
  // One that only a clue describes is of a sanitizer's warning.
  for (const Clue& clue : record.clues) {
    const std::optional<Pattern> pattern = is_readable(clue.pattern) ? Restored(clue, tuning_) : std::nullopt;
    if (pattern) ledger_.AddPattern(index, *pattern, record.verdict == Verdict::kViolation);
  }
  for (const Pattern& pattern : PatternsOf(record, tuning_)) {
    if (!std::ranges::contains(record.clues, Stored(pattern), &Clue::pattern))
      ledger_.AddPattern(index, pattern, record.verdict == Verdict::kViolation);
  }
  const std::scoped_lock lock(mutex_);
  stored_[record.id] = VersionOf(record);
  if (!published_.contains(record.id)) told_.emplace(record.id, record.verdict);
  return true;
}

std::vector<Finding> SharedFindings::Inherit() {
  const std::scoped_lock reading(reading_);
  std::ranges::move(out_.News(), std::inserter(news_, news_.end()));
  std::vector<Finding> records = out_.ReadFindings(true);
  std::erase_if(records, [&](const Finding& record) { return !Adopt(record); });
  return records;
}

void SharedFindings::PickUp() {
  const std::scoped_lock reading(reading_);
  std::set<std::string> changed;
  for (const std::string& name : out_.News()) {
    if (news_.insert(name).second) changed.insert(name.substr(0, name.find('.')));
  }
  for (const std::string& id : changed) {
    if (const std::optional<Finding> record = out_.ReadFinding(id)) {
      Adopt(*record);
    } else {
      // An NFS client can see the news before the finding.
      std::erase_if(news_, [&](const std::string& name) { return name.starts_with(id + "."); });
    }
  }
}

void SharedFindings::Publish(const Finding& finding) {
  const std::scoped_lock lock(mutex_);
  out_.Save(finding, MarkdownReport);
  stored_[finding.id] = VersionOf(finding);
  published_.insert(finding.id);
}

bool SharedFindings::TakeAsNews(const Finding& finding) {
  const std::scoped_lock lock(mutex_);
  return told_.emplace(finding.id, finding.verdict).second;
}

void SharedFindings::PublishChanges(bool again) {
  for (const Finding& finding : ledger_.Findings()) {
    std::unique_lock lock(mutex_);
    const auto stored = stored_.find(finding.id);
    if (stored != stored_.end() && stored->second == VersionOf(finding) &&
        !(again && published_.contains(finding.id)))
      continue;
    lock.unlock();
    Publish(finding);
  }
}

std::vector<Finding> SharedFindings::Unsaved() const {
  std::vector<Finding> findings = ledger_.Findings();
  std::erase_if(findings,
                [&](const Finding& finding) { return FindingFolder(out_.FolderOf(finding)).Exists(); });
  return findings;
}

}  // namespace mpifuzz
