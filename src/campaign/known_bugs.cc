#include "src/campaign/known_bugs.h"

#include "src/campaign/kinship.h"
#include "src/launch/resources.h"
#include "src/store/baseline.h"
#include "src/store/versions.h"

namespace mpifuzz {

std::filesystem::path ShippedBugsFolder() {
  static const std::filesystem::path kFolder = UnpackCorpus("corpus/findings");
  return kFolder;
}

std::vector<Pattern> PatternsOf(const Finding& finding, const Tuning& tuning) {
  std::vector<Pattern> patterns;
  for (const StoredPattern& stored : finding.patterns) {
    // One that needs nothing is of a failure that was never minimized.
    std::optional<Pattern> pattern = Restored(stored, tuning);
    if (pattern && pattern->needed.any()) patterns.push_back(std::move(*pattern));
  }
  return patterns;
}

void KnownBugs::Load() {
  if (!std::filesystem::exists(ShippedBugsFolder())) return;
  const std::string library = target_.name();
  for (Finding& record : ReadBaseline(ShippedBugsFolder())) {
    if (!MayShareCode(record.library, library)) continue;
    Bug& bug = bugs_.emplace_back(Bug{.record = Finding(), .patterns = PatternsOf(record, target_.tuning())});
    if (const auto listed = record.libraries.find(library);
        listed != record.libraries.end() && listed->second == Result::kFails)
      bug.is_here = true;
    bug.record = std::move(record);
  }
}

const KnownBugs::Bug* KnownBugs::Matching(const Pattern& found, const Traits& minimal, Runner& runner) {
  const std::scoped_lock lock(mutex_);
  if (bugs_.empty()) Load();
  enum Likeness : uint8_t { kVeryPattern, kSameSymptom, kAnySymptom };
  for (const Likeness likeness : {kVeryPattern, kSameSymptom, kAnySymptom}) {
    for (Bug& bug : bugs_) {
      const auto matches = [&](const Pattern& known) {
        if (likeness != kAnySymptom && known.symptom != found.symptom) return false;
        return likeness == kVeryPattern ? known.needed == found.needed && Stored(known) == Stored(found)
                                        : KinshipOf(known, found, minimal) == Kinship::kSame;
      };
      if (bug.is_here == false || std::ranges::none_of(bug.patterns, matches)) continue;
      if (!bug.is_here)
        bug.is_here =
            Replay(ParseCase(bug.record.case_text, bug.record.id), transports_, runner, kSearchHangLimit)
                .failed.has_value();
      if (*bug.is_here) return &bug;
    }
  }
  return nullptr;
}

void Label(Finding& finding, const KnownBugs::Bug* bug) {
  if (bug == nullptr) return;
  finding.known = bug->record.id;
  finding.upstream = bug->record.upstream;
}

}  // namespace mpifuzz
