// Edits of one number, or of all that are equal, since a failure often needs two to match.
#include <algorithm>
#include <bit>
#include <map>

#include "src/reduce/numbers.h"
#include "src/reduce/reducers.h"

namespace mpifuzz {
namespace {

Numbers Alternatives(int64_t value, Meaning meaning) {
  if (meaning == Meaning::kOrder) return {kOrderC};
  if (meaning == Meaning::kDistribution) return {kDistributeNone, kDistributeBlock, kDistributeCyclic};
  const int64_t size = std::min(std::abs(value), kMaxMagnitude), sign = value < 0 ? -1 : 1;
  const auto round = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(size)));
  Numbers values = {0, 1, size};
  if (meaning == Meaning::kDarg) values.push_back(kDefaultDarg);
  // The larger ones can lift an overlap or a misalignment that the failure does not need.
  for (const int64_t other : Numbers{1, 2, 3, 4, 8, round >> 8, round / 2, round, size / 2, size - size / 4,
                                     size - size / 16, size - 1, size + 1, 2 * round, 16, 64}) {
    if (!std::ranges::contains(values, sign * other)) values.push_back(sign * other);
  }
  std::erase(values, value);
  return values;
}

}  // namespace

bool ChangeNumbers(const Case& c, const Offer& offer) {
  std::vector<std::pair<int64_t, Meaning>> numbers;
  std::map<int64_t, int, std::greater<>> uses;
  ForEachNumber(c.types.nodes(), c.steps, [&](int64_t value, Meaning meaning) {
    numbers.emplace_back(value, meaning);
    if (meaning == Meaning::kNumber && std::abs(value) > 1) ++uses[std::abs(value)];
  });
  const auto change_all = [&](auto change) {
    return offer([&](Draft& d) {
      ForEachNumber(d.nodes, d.steps, [&](int64_t& value, Meaning meaning) {
        value = meaning == Meaning::kNumber ? change(value) : value;
      });
    });
  };
  if (change_all([](int64_t v) { return std::abs(v) > 3 ? v / 2 : v; })) return true;
  for (const auto& [size, count] : uses) {
    for (const int64_t other : count > 1 ? Alternatives(size, Meaning::kNumber) : Numbers{}) {
      if (change_all([&](int64_t v) { return v == size ? other : v == -size ? -other : v; })) return true;
    }
  }
  for (size_t i = 0; i < numbers.size(); ++i) {
    for (const int64_t other : Alternatives(numbers[i].first, numbers[i].second)) {
      if (offer([&](Draft& d) {
            size_t at = 0;
            ForEachNumber(d.nodes, d.steps,
                          [&](int64_t& value, Meaning) { value = at++ == i ? other : value; });
          })) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace mpifuzz
