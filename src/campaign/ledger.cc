#include "src/campaign/ledger.h"

#include <algorithm>
#include <set>

namespace mpifuzz {
namespace {

// Of the search's effort: for running into known failures, and for minimizing some of them again.
constexpr int kPercentForHits = 2, kPercentForRechecks = 3;

// A pattern that has been quiet for long must not save up for a storm.
constexpr Effort kMaxCredit = kEffortOfLaunch / 4;

// A second finding like the first may be another bug. A third is far more often the same one again.
constexpr size_t kMaxRelatedFindings = 2;
constexpr size_t kMaxVariants = 8;

}  // namespace

void Ledger::Earn(Effort effort) {
  const std::scoped_lock lock(mutex_);
  for (Known& known : known_)
    known.credit =
        std::min(known.credit + effort * kPercentForHits / 100 / std::ssize(known_) + 1, kMaxCredit);
  recheck_credit_ = std::min(recheck_credit_ + effort * kPercentForRechecks / 100, kMaxCredit);
}

std::vector<Traits> Ledger::Avoided() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Traits> avoided;
  for (const Known& known : known_) {
    // A pattern of no traits would end the search.
    if (known.credit <= 0 && known.pattern.needed.any()) avoided.push_back(known.pattern.needed);
  }
  return avoided;
}

// The most specific one.
Ledger::Known* Ledger::Explaining(const Diagnosis& diagnosis) {
  Known* best = nullptr;
  for (Known& known : known_) {
    if (known.pattern.Explains(diagnosis) &&
        (best == nullptr || known.pattern.needed.count() > best->pattern.needed.count()))
      best = &known;
  }
  return best;
}

bool Ledger::Attribute(const Diagnosis& diagnosis, Effort cost) {
  const std::scoped_lock lock(mutex_);
  Known* const known = Explaining(diagnosis);
  if (known == nullptr) return false;
  known->credit -= cost;
  ++findings_[known->finding].hits;
  return true;
}

bool Ledger::AttributeLoosely(const Diagnosis& diagnosis) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find_if(known_, [&](const Known& candidate) {
    const Area area = diagnosis.symptom.area;
    return (area == candidate.pattern.symptom.area || area == Area::kBetweenCalls) && candidate.pattern.Covers(diagnosis.traits);
  });
  if (known != known_.end()) ++findings_[known->finding].hits;
  return known != known_.end();
}

bool Ledger::StartRecheck(const Diagnosis& diagnosis) {
  const std::scoped_lock lock(mutex_);
  Known* const known = Explaining(diagnosis);
  if (known == nullptr || rechecking_ || recheck_credit_ <= 0) return false;
  // The commonest failure must not take every turn: one that had a recent turn waits for credit to pile up.
  const bool had_recent_turn =
      known->last_recheck > 0 && rechecks_ - known->last_recheck < std::ssize(known_) / 2;
  if (had_recent_turn && recheck_credit_ < kMaxCredit) return false;
  known->last_recheck = ++rechecks_;
  return rechecking_ = true;
}

void Ledger::FinishRecheck(Effort spent) {
  const std::scoped_lock lock(mutex_);
  recheck_credit_ -= spent;
  rechecking_ = false;
}

std::vector<Pattern> Ledger::Patterns() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Pattern> patterns;
  patterns.reserve(known_.size());
  for (const Known& known : known_) patterns.push_back(known.pattern);
  return patterns;
}

std::vector<Finding> Ledger::Findings() const {
  const std::scoped_lock lock(mutex_);
  return findings_;
}

size_t Ledger::FindingCount() const {
  const std::scoped_lock lock(mutex_);
  return findings_.size();
}

Finding Ledger::FindingAt(size_t index) const {
  const std::scoped_lock lock(mutex_);
  return findings_[index];
}

std::optional<size_t> Ledger::FindDuplicate(const Pattern& found, const Traits& minimal, bool solid) const {
  const std::scoped_lock lock(mutex_);
  std::set<size_t> related;
  for (const Known& known : known_) {
    const Kinship kinship = KinshipOf(known.pattern, found, minimal);
    if (kinship == Kinship::kSame) return known.finding;
    if (kinship >= (solid ? Kinship::kRelated : Kinship::kDistant)) related.insert(known.finding);
  }
  return related.size() < (solid ? kMaxRelatedFindings : 1) ? std::nullopt : std::optional(*related.begin());
}

std::optional<size_t> Ledger::FindById(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(findings_, id, &Finding::id);
  return found == findings_.end() ? std::nullopt : std::optional<size_t>(found - findings_.begin());
}

size_t Ledger::Add(Finding finding) {
  const std::scoped_lock lock(mutex_);
  findings_.push_back(std::move(finding));
  return findings_.size() - 1;
}

void Ledger::Replace(size_t index, Finding finding) {
  const std::scoped_lock lock(mutex_);
  finding.hits = findings_[index].hits;
  finding.variants = findings_[index].variants;
  finding.first_seen_s = findings_[index].first_seen_s;
  findings_[index] = std::move(finding);
}

bool Ledger::AddVariant(size_t index, std::string case_text) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string>& variants = findings_[index].variants;
  if (variants.size() == kMaxVariants) return false;
  variants.push_back(std::move(case_text));
  return true;
}

void Ledger::CountHit(size_t index) {
  const std::scoped_lock lock(mutex_);
  ++findings_[index].hits;
}

bool Ledger::AddPattern(size_t finding, const Pattern& pattern) {
  const std::scoped_lock lock(mutex_);
  const auto covers = [&](const Known& known) {
    return known.pattern.symptom == pattern.symptom && known.pattern.site == pattern.site && known.pattern.Covers(pattern.needed) &&
           known.finding == finding;
  };
  if (std::ranges::any_of(known_, covers)) return false;
  known_.push_back({pattern, finding, pattern.symptom.kind == Failure::kMismatch ? 0 : -kEffortOfLaunch});
  return true;
}

}  // namespace mpifuzz
