#include "src/guide/cover.h"

#include <algorithm>
#include <queue>
#include <tuple>
#include <unordered_set>

namespace mpifuzz {

std::vector<size_t> GreedyCover(const std::vector<CoverCandidate>& candidates, size_t most) {
  // What it added when it was last looked at, which can only have shrunk; then its size and place, negated.
  using Entry = std::tuple<int64_t, int64_t, int64_t>;
  std::priority_queue<Entry> queue;
  for (int64_t i = 0; i < std::ssize(candidates); ++i)
    queue.emplace(std::ssize(candidates[i].features), -static_cast<int64_t>(candidates[i].bytes), -i);
  std::unordered_set<uint32_t> covered;
  std::vector<size_t> chosen;
  while (!queue.empty() && chosen.size() < most) {
    const auto [earlier_gain, bytes, place] = queue.top();
    queue.pop();
    const std::vector<uint32_t>& features = candidates[-place].features;
    const int64_t gain =
        std::ranges::count_if(features, [&](uint32_t feature) { return !covered.contains(feature); });
    if (gain == 0) continue;
    if (gain < earlier_gain) {
      queue.emplace(gain, bytes, place);
      continue;
    }
    covered.insert(features.begin(), features.end());
    chosen.push_back(-place);
  }
  return chosen;
}

}  // namespace mpifuzz
