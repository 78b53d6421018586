#include "src/emit/offset_loops.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace mpifuzz {
namespace {

struct Progression {
  int64_t first, last, step;
};

// Splits the sequence into stretches of rising, evenly spaced values.
std::vector<Progression> Progressions(const std::vector<int64_t>& values) {
  std::vector<Progression> found;
  for (size_t first = 0, last = 0; first < values.size(); first = ++last) {
    const int64_t step =
        first + 1 < values.size() ? std::max<int64_t>(values[first + 1] - values[first], 1) : 1;
    while (last + 1 < values.size() && values[last + 1] - values[last] == step) ++last;
    found.push_back({values[first], values[last], step});
  }
  return found;
}

Lines LoopsOver(const std::vector<int64_t>& offsets, const std::string& statement) {
  std::map<std::pair<int64_t, int64_t>, std::vector<int64_t>> starts;  // By length and step.
  for (const Progression& inner : Progressions(offsets))
    starts[{inner.last - inner.first, inner.step}].push_back(inner.first);
  Lines lines;
  for (const auto& [shape, firsts] : starts) {
    const auto [length, step] = shape;
    for (const Progression& outer : Progressions(firsts)) {
      if (outer.first == outer.last) {
        lines.push_back(fmt::format("for (long i = {}; i <= {}; i += {}) {}", outer.first,
                                    outer.first + length, step, statement));
        continue;
      }
      lines.push_back(
          fmt::format("for (long j = {}; j <= {}; j += {})\n  for (long i = j; i <= j + {}; i += {}) {}",
                      outer.first, outer.last, outer.step, length, step, statement));
    }
  }
  return lines;
}

}  // namespace

Lines ForOffsets(std::vector<int64_t> offsets, int64_t period, const std::string& statement) {
  std::ranges::sort(offsets);
  const Lines by_address = LoopsOver(offsets, statement);
  std::ranges::sort(offsets, {},
                    [=](int64_t at) { return std::pair(at % std::max<int64_t>(std::abs(period), 1), at); });
  const Lines by_place = LoopsOver(offsets, statement);
  return by_place.size() < by_address.size() ? by_place : by_address;
}

}  // namespace mpifuzz
