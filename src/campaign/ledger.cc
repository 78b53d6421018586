#include "src/campaign/ledger.h"

#include <algorithm>

#include "src/campaign/gist.h"
#include "src/campaign/kinship.h"

namespace mpifuzz {
namespace {

// Shares of the search's effort. A pattern may spend a little on running into its failure, and more the more
// of the search it would block: one that is too broad then fails too seldom to be avoided.
constexpr double kLeastShare = 0.0005, kShareOfBreadth = 0.15, kLargestShare = 0.04;
constexpr int kPercentForRechecks = 3;
constexpr Effort kEffortBeforeCostlyRechecks = 100'000'000;
constexpr double kMaxDoubtfulBreadth = 0.05;

// A pattern that has been quiet for long must not save up for a storm.
constexpr Effort kMaxCredit = kEffortOfLaunch / 4;

bool LeavesRanksSound(const Pattern& pattern) {
  return pattern.symptom.kind == Failure::kMismatch && !pattern.stateful;
}

std::vector<Traits> HazardsOf(const Pattern& pattern, const Breadth& breadth) {
  constexpr double kMaxHazardBreadth = 0.15;
  const Traits kind = pattern.needed &
                      Traits().set(Bit(Trait::kOneSided)).set(Bit(Trait::kFile)).set(Bit(Trait::kCollective));
  std::vector<Traits> hazards;
  if (LeavesRanksSound(pattern) || pattern.symptom.kind == Failure::kSanitizerWarning) return hazards;
  const Words subjects = GistOf(pattern.needed).subjects;
  // One of many was probably not minimized.
  for (const std::string& subject : subjects.size() <= 2 ? subjects : Words()) {
    const std::optional<int> bit = TraitBit(subject);
    if (bit && breadth.Of(Traits(kind).set(*bit)) <= kMaxHazardBreadth)
      hazards.push_back(Traits(kind).set(*bit));
  }
  return hazards;
}

}  // namespace

void Ledger::Earn(Effort effort) {
  const std::scoped_lock lock(mutex_);
  for (Known& known : known_)
    known.credit = std::min<double>(known.credit + static_cast<double>(effort) * known.share, kMaxCredit);
  earned_ += effort;
  recheck_credit_ = std::min(recheck_credit_ + effort * kPercentForRechecks / 100, kMaxCredit);
}

Effort Ledger::earned() const {
  const std::scoped_lock lock(mutex_);
  return earned_;
}

std::vector<Traits> Ledger::Avoided(const Setup& setup) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Traits> avoided;
  const auto avoid = [&](const Pattern& pattern) {
    // A pattern of no traits would end the search.
    if (pattern.needed.any() && setup.Includes(pattern.setup) &&
        pattern.symptom.kind != Failure::kSanitizerWarning)
      avoided.push_back(pattern.needed);
  };
  std::ranges::for_each(shunned_, avoid);
  for (const Known& known : known_) {
    if (known.credit <= 0 && known.steers) avoid(known.pattern);
  }
  return avoided;
}

std::vector<Traits> Ledger::Hazards(const Setup& setup) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Traits> hazards;
  for (const Known& known : known_) {
    for (const Traits& hazard : known.hazards) {
      if (setup.Includes(known.pattern.setup) && !std::ranges::contains(hazards, hazard))
        hazards.push_back(hazard);
    }
  }
  return hazards;
}

void Ledger::Note(const Known& known) {
  Finding& finding = findings_[known.finding];
  const Clue clue = ClueOf(known.pattern);
  if (!std::ranges::contains(finding.patterns, clue.pattern)) finding.patterns.push_back(clue.pattern);
  if (clue != Clue{clue.pattern} && !std::ranges::contains(finding.clues, clue))
    finding.clues.push_back(clue);
}

// The most specific one.
Ledger::Known* Ledger::Explaining(const Diagnosis& diagnosis) {
  Known* best = nullptr;
  for (Known& known : known_) {
    if (known.steers && known.pattern.Explains(diagnosis) &&
        (best == nullptr || known.pattern.needed.count() > best->pattern.needed.count()))
      best = &known;
  }
  return best;
}

// A crash at a known site is the known bug. Keeping what the two have in common is far cheaper than
// minimizing.
Ledger::Known* Ledger::WidenedBySite(const Diagnosis& diagnosis) {
  for (Known& known : known_) {
    if (!known.steers || diagnosis.site == 0 || known.pattern.site != diagnosis.site ||
        known.pattern.symptom != diagnosis.symptom || !diagnosis.setup.Includes(known.pattern.setup))
      continue;
    const Traits common = known.pattern.needed & diagnosis.traits;
    if (IsOfProgram(diagnosis.traits) != IsOfProgram(common) || !KeepsSubject(known.pattern.needed, common) ||
        breadth_.Of(common) > kMaxDoubtfulBreadth)
      continue;
    known.pattern.needed = common;
    Note(known);
    return &known;
  }
  return nullptr;
}

bool Ledger::Attribute(const Diagnosis& diagnosis, Effort cost) {
  const std::scoped_lock lock(mutex_);
  Known* known = Explaining(diagnosis);
  if (known == nullptr) known = WidenedBySite(diagnosis);
  if (known == nullptr) return false;
  known->credit -= static_cast<double>(cost);
  if (known->pattern.stateful && cost > 0) {
    known->credit -= kEffortOfLaunch;
    DistrustRanks();
  }
  ++findings_[known->finding].hits;
  return true;
}

bool Ledger::AttributeLoosely(const Diagnosis& diagnosis, bool any_damage) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find_if(known_, [&](const Known& candidate) {
    const Area area = diagnosis.symptom.area;
    if (area == Area::kSanitized) return candidate.pattern.site == diagnosis.site;
    return (area == candidate.pattern.symptom.area || area == Area::kBetweenCalls) &&
           diagnosis.setup.Includes(candidate.pattern.setup) &&
           ((any_damage && (candidate.pattern.stateful || candidate.pattern.seldom)) ||
            candidate.pattern.Covers(diagnosis.traits));
  });
  if (known == known_.end()) return false;
  ++findings_[known->finding].hits;
  if (known->pattern.stateful) known->credit = std::min<double>(known->credit, -kEffortOfLaunch);
  return true;
}

bool Ledger::StartRecheck(const Diagnosis& diagnosis) {
  const std::scoped_lock lock(mutex_);
  Known* const known = Explaining(diagnosis);
  if (known == nullptr || rechecking_ || recheck_credit_ <= 0) return false;
  // A crash at a known site is a known bug. Minimizing any other takes so many launches that a short run
  // could never pay the effort back.
  if (diagnosis.symptom.kind >= Failure::kCrash &&
      (diagnosis.site != 0 || earned_ < kEffortBeforeCostlyRechecks))
    return false;
  // The commonest failure must not take every turn: one that had a recent turn waits for credit to pile up.
  const bool had_recent_turn =
      known->last_recheck > 0 && rechecks_ - known->last_recheck < std::ssize(known_) / 2;
  if (had_recent_turn && recheck_credit_ < kMaxCredit) return false;
  known->last_recheck = ++rechecks_;
  return rechecking_ = true;
}

void Ledger::ChargeRecheck(Effort spent, bool finished) {
  const std::scoped_lock lock(mutex_);
  recheck_credit_ -= spent;
  rechecking_ = !finished;
}

std::vector<Pattern> Ledger::Patterns() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Pattern> patterns;
  patterns.reserve(known_.size());
  for (const Known& known : known_) {
    if (known.steers) patterns.push_back(known.pattern);
  }
  return patterns;
}

std::vector<Finding> Ledger::Findings(bool of_baseline) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Finding> findings;
  for (size_t i = 0; i < findings_.size(); ++i) {
    if (origins_[i] == (of_baseline ? Origin::kBaseline : Origin::kCampaign))
      findings.push_back(findings_[i]);
  }
  return findings;
}

size_t Ledger::FindingCount() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(origins_, Origin::kCampaign);
}

std::map<std::string, int64_t> Ledger::Hits() const {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, int64_t> hits;
  for (size_t i = 0; i < findings_.size(); ++i) {
    if (origins_[i] != Origin::kBaseline && findings_[i].hits > 0) hits[findings_[i].id] += findings_[i].hits;
  }
  return hits;
}

bool Ledger::IsOfBaseline(size_t index) const {
  const std::scoped_lock lock(mutex_);
  return origins_[index] == Origin::kBaseline;
}

Finding Ledger::FindingAt(size_t index) const {
  const std::scoped_lock lock(mutex_);
  return findings_[index];
}

std::optional<size_t> Ledger::FindDuplicate(const Pattern& found, const Traits& minimal, bool solid) const {
  const std::scoped_lock lock(mutex_);
  std::optional<size_t> relative;
  for (const Known& known : known_) {
    const Kinship kinship = KinshipOf(known.pattern, found, minimal);
    if (kinship == Kinship::kSame) return known.finding;
    if (kinship == Kinship::kRelated && !solid && !relative) relative = known.finding;
  }
  return relative;
}

std::optional<size_t> Ledger::FindByName(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  for (size_t i = 0; i < findings_.size(); ++i) {
    if (origins_[i] != Origin::kWithdrawn && (findings_[i].id == name || findings_[i].known == name))
      return i;
  }
  return std::nullopt;
}

void Ledger::Shun(std::vector<Pattern> patterns) {
  std::erase_if(patterns, [&](const Pattern& one) { return breadth_.Of(one.needed) > kMaxDoubtfulBreadth; });
  const std::scoped_lock lock(mutex_);
  shunned_ = std::move(patterns);
}

size_t Ledger::Add(Finding finding, bool of_baseline) {
  const std::scoped_lock lock(mutex_);
  findings_.push_back(std::move(finding));
  origins_.push_back(of_baseline ? Origin::kBaseline : Origin::kCampaign);
  return findings_.size() - 1;
}

size_t Ledger::Adopt(Finding record) {
  record.hits = 0;
  const std::optional<size_t> index = FindByName(record.id);
  if (!index) return Add(std::move(record));
  const std::scoped_lock lock(mutex_);
  findings_[*index] = Joined(std::move(record), findings_[*index]);
  return *index;
}

void Ledger::Withdraw(size_t index) {
  const std::scoped_lock lock(mutex_);
  origins_[index] = Origin::kWithdrawn;
  std::erase_if(known_, [&](const Known& known) { return known.finding == index; });
}

void Ledger::PutUnmeasured(size_t index, FailedCase failed) {
  const std::scoped_lock lock(mutex_);
  unmeasured_.emplace_back(index, std::move(failed));
}

std::optional<std::pair<size_t, FailedCase>> Ledger::TakeUnmeasured() {
  const std::scoped_lock lock(mutex_);
  if (unmeasured_.empty()) return std::nullopt;
  // Each run of a hang takes seconds, and a lone rank seldom fails by chance.
  const auto next = std::ranges::min_element(unmeasured_, {}, [](const auto& one) {
    return std::pair(one.second.failure.kind == Failure::kHang, one.second.c.ranks == 1);
  });
  std::pair<size_t, FailedCase> taken = std::move(*next);
  unmeasured_.erase(next);
  return taken;
}

void Ledger::Replace(size_t index, Finding finding) {
  const std::scoped_lock lock(mutex_);
  finding.hits = findings_[index].hits;
  finding.patterns = findings_[index].patterns;
  finding.clues = findings_[index].clues;
  finding.variants = findings_[index].variants;
  finding.first_seen_s = findings_[index].first_seen_s;
  findings_[index] = std::move(finding);
}

bool Ledger::AddVariant(size_t index, std::string case_text) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string>& variants = findings_[index].variants;
  if (variants.size() >= kMaxVariants) return false;
  variants.push_back(std::move(case_text));
  return true;
}

void Ledger::CountHits(size_t index, int64_t hits) {
  const std::scoped_lock lock(mutex_);
  findings_[index].hits += hits;
}

bool Ledger::AddPattern(size_t finding, const Pattern& pattern, bool solid) {
  const double breadth = breadth_.Of(pattern.needed);
  if (!solid && !pattern.seldom && breadth > kMaxDoubtfulBreadth &&
      pattern.symptom.kind != Failure::kSanitizerWarning)
    return false;
  const std::scoped_lock lock(mutex_);
  const auto covers = [&](const Known& known) {
    return known.pattern.symptom == pattern.symptom && known.pattern.site == pattern.site &&
           known.pattern.Covers(pattern.needed) && pattern.setup.Includes(known.pattern.setup) &&
           known.finding == finding;
  };
  if (std::ranges::any_of(known_, covers)) return false;
  known_.push_back({pattern, finding, std::clamp(breadth * kShareOfBreadth, kLeastShare, kLargestShare),
                    LeavesRanksSound(pattern) ? 0.0 : -static_cast<double>(kEffortOfLaunch),
                    !pattern.seldom || breadth <= kMaxDoubtfulBreadth, HazardsOf(pattern, breadth_)});
  Note(known_.back());
  return true;
}

}  // namespace mpifuzz
