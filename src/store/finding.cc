#include "src/store/finding.h"

#include <algorithm>
#include <tuple>

namespace mpifuzz {

Finding Joined(Finding first, Finding second) {
  const auto strength = [](const Finding& f) {
    return std::pair(f.verdict == Verdict::kViolation, f.rate.runs);
  };
  const auto add_new = [](auto& items, const auto& more) {
    for (const auto& item : more) {
      if (!std::ranges::contains(items, item)) items.push_back(item);
    }
  };
  Finding joined = strength(second) > strength(first) ? second : first;
  for (Finding* one : {&first, &second}) {
    add_new(joined.patterns, one->patterns);
    add_new(joined.clues, one->clues);
    add_new(joined.variants, one->variants);
    if (one->case_text == joined.case_text) joined.libraries.merge(one->libraries);
  }
  joined.variants.resize(std::min(joined.variants.size(), kMaxVariants));
  joined.id = first.id;
  joined.first_seen_s = first.first_seen_s;
  joined.hits = std::max(first.hits, second.hits);
  return joined;
}

size_t HarmRank(std::string_view kind) {
  return std::ranges::find(kKindsByHarm, kind) - kKindsByHarm.begin();
}

bool ListedBefore(const Finding& a, const Finding& b) {
  const auto place = [](const Finding& f) {
    return std::tuple(f.verdict >= Verdict::kUnspecified, HarmRank(f.kind), f.verdict,
                      std::string_view(f.id));
  };
  return place(a) < place(b);
}

bool IsFindingId(std::string_view id) {
  return !id.empty() &&
         id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
}

}  // namespace mpifuzz
