#include "src/store/finding.h"

#include <algorithm>
#include <tuple>

namespace mpifuzz {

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
