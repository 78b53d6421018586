#include "src/campaign/join.h"

#include "src/campaign/kinship.h"
#include "src/campaign/known_bugs.h"
#include "src/report/markdown.h"
#include "src/steer/step_traits.h"
#include "src/store/pattern_words.h"

namespace mpifuzz {
namespace {

struct Described {
  Finding finding;
  std::vector<Pattern> patterns{};  // The first is that of its case.
};

Described WithPatterns(Finding finding, const Tuning& tuning) {
  Described described{std::move(finding)};
  const Finding& record = described.finding;
  for (const StoredPattern& stored : record.patterns) {
    const auto clue = std::ranges::find(record.clues, stored, &Clue::pattern);
    const std::optional<Pattern> pattern =
        ProblemIn(stored).empty() ? Restored(clue == record.clues.end() ? Clue{stored} : *clue, tuning)
                                  : std::nullopt;
    if (!pattern || pattern->needed.none()) break;
    described.patterns.push_back(*pattern);
  }
  return described;
}

bool AreOneBug(const Described& known, const Described& other) {
  const Finding &a = known.finding, &b = other.finding;
  if (!a.known.empty() && !b.known.empty()) return a.known == b.known;
  if (other.patterns.empty() || b.step < 0) return false;
  const Case c = ParseCase(b.case_text, b.id);
  if (b.step >= std::ssize(c.steps)) return false;
  const Traits minimal = TraitsOfStep(c, b.step);
  return std::ranges::any_of(known.patterns, [&](const Pattern& pattern) {
    return KinshipOf(pattern, other.patterns[0], minimal) == Kinship::kSame;
  });
}

}  // namespace

JoinCounts JoinCampaign(const OutDir& from, const OutDir& into, const Tuning& tuning) {
  std::vector<Described> known;
  for (Finding& finding : into.ReadFindings(false)) known.push_back(WithPatterns(std::move(finding), tuning));
  const std::vector<Finding> theirs = from.ReadFindings(false);
  into.RecordOldResults();
  JoinCounts counts;
  std::map<std::string, std::string> new_ids;
  // Those of one campaign have been told apart already.
  for (const Finding& finding : theirs) {
    Described other = WithPatterns(finding, tuning);
    auto same = std::ranges::find(known, finding.id, [](const Described& one) { return one.finding.id; });
    if (same == known.end())
      same = std::ranges::find_if(known, [&](const Described& one) { return AreOneBug(one, other); });
    ++(same == known.end() ? counts.added : counts.folded);
    if (same != known.end() && same->finding.id != finding.id) {
      other.finding.id = new_ids[finding.id] = same->finding.id;
      other.finding.variants.push_back(finding.case_text);
      // It keeps its own case, unless that is not confirmed.
      if (same->finding.verdict == Verdict::kViolation) other.finding.rate = {};
    }
    into.Save(other.finding, MarkdownReport);
  }
  for (RunRecord& run : from.ReadRuns()) {
    for (const auto& [id, new_id] : new_ids) {
      if (const auto hits = run.hits.extract(id)) run.hits[new_id] += hits.mapped();
    }
    run.ended = true;
    into.Save(run);
  }
  return counts;
}

}  // namespace mpifuzz
