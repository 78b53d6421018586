#include "props/expected_failures.h"

#include "src/store/baseline.h"
#include "src/store/pattern_words.h"
#include "src/store/versions.h"

namespace mpifuzz {

std::vector<Traits> ExpectedFailures(const std::filesystem::path& corpus, const std::string& library) {
  std::vector<Finding> known = ReadBaseline(corpus);
  std::erase_if(known, [&](const Finding& bug) { return !MayAffect(bug, library); });
  if (const char* const own = std::getenv("MPIFUZZ_BASELINE")) known.append_range(ReadBaseline(own));
  std::vector<Traits> patterns;
  for (const Finding& bug : known) {
    for (const StoredPattern& pattern : bug.patterns) {
      const Needs needs = NeedsIn(pattern);
      if (needs.traits.any() && needs.route.empty() && needs.settings.empty() && !needs.seldom)
        patterns.push_back(needs.traits);
    }
  }
  return patterns;
}

}  // namespace mpifuzz
