#include "src/emit/formula.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <optional>
#include <utility>

namespace mpifuzz {
namespace {

constexpr size_t kMaxInlineValues = 12;

// Calls visit(value, place along each dimension) until it returns false.
bool ForEachValue(const Numbers& values, std::span<const Dimension> dimensions, auto visit) {
  std::vector<size_t> places(dimensions.size());
  for (const int64_t value : values) {
    if (!visit(value, places)) return false;
    for (size_t d = places.size(); d-- > 0;) {
      places[d] = (places[d] + 1) % dimensions[d].coordinates.size();
      if (places[d] != 0) break;
    }
  }
  return true;
}

size_t StrideOf(std::span<const Dimension> dimensions, size_t d) {
  size_t stride = 1;
  for (const Dimension& inner : dimensions.subspan(d + 1)) stride *= inner.coordinates.size();
  return stride;
}

Formula SumOf(int64_t constant, const Numbers& slopes, std::span<const Dimension> dimensions, bool wide) {
  std::vector<std::pair<int64_t, std::string>> terms;
  for (size_t d = 0; d < slopes.size(); ++d) {
    const bool bare = std::abs(slopes[d]) == 1 && !wide;
    if (slopes[d] != 0)
      terms.emplace_back(
          slopes[d],
          (bare ? "" : fmt::format("{}{} * ", std::abs(slopes[d]), wide ? "L" : "")) + dimensions[d].name);
  }
  if (constant != 0 || terms.empty())
    terms.emplace(terms.empty() || terms[0].first > 0 ? terms.end() : terms.begin(), constant,
                  std::to_string(std::abs(constant)));
  std::string text;
  for (const auto& [sign, term] : terms)
    text += (text.empty() ? (sign < 0 ? "-" : "") : sign < 0 ? " - " : " + ") + term;
  return {text, terms.size() > 1 ? Formula::kSum : !text.contains(' ') ? Formula::kAtom : Formula::kProduct};
}

// A `modulus` of 0 is none.
std::optional<Formula> Linear(const Numbers& values, std::span<const Dimension> dimensions, int64_t modulus) {
  const auto reduced = [=](__int128 value) {
    return modulus == 0 ? value : (value % modulus + modulus) % modulus;
  };
  Numbers slopes;
  __int128 constant = values[0];
  for (size_t d = 0; d < dimensions.size(); ++d) {
    const Numbers& at = dimensions[d].coordinates;
    slopes.push_back(
        at.size() == 1 ? 0
                       : static_cast<int64_t>(reduced(__int128{values[StrideOf(dimensions, d)]} - values[0]) /
                                              (at[1] - at[0])));
    constant = reduced(constant - __int128{slopes[d]} * at[0]);
  }
  __int128 largest = 0;
  const bool fits = ForEachValue(values, dimensions, [&](int64_t value, const std::vector<size_t>& places) {
    __int128 sum = constant, magnitude = constant < 0 ? -constant : constant;
    for (size_t d = 0; d < places.size(); ++d) {
      sum += __int128{slopes[d]} * dimensions[d].coordinates[places[d]];
      magnitude += __int128{std::abs(slopes[d])} * dimensions[d].coordinates[places[d]];
    }
    largest = std::max(largest, magnitude);
    return reduced(sum) == value;
  });
  if (!fits || largest > INT64_MAX) return std::nullopt;
  Formula sum = SumOf(static_cast<int64_t>(constant), slopes, dimensions, largest > INT_MAX);
  if (modulus == 0) return sum;
  return Formula{
      fmt::format(fmt::runtime(sum.form == Formula::kSum ? "({}) % {}" : "{} % {}"), sum.text, modulus),
      Formula::kProduct};
}

// Indexed by the dimensions that matter.
Formula Table(const Numbers& values, std::span<const Dimension> dimensions, Declarations& declarations) {
  Numbers strides(dimensions.size());
  int64_t length = 1;
  for (size_t d = dimensions.size(); d-- > 0;) {
    size_t at = 0;
    const size_t stride = StrideOf(dimensions, d);
    const bool idle = ForEachValue(values, dimensions, [&](int64_t value, const std::vector<size_t>& places) {
      return value == values[at++ - places[d] * stride];
    });
    if (!idle) strides[d] = std::exchange(length, length * (dimensions[d].coordinates.back() + 1));
  }
  Numbers table(length);
  ForEachValue(values, dimensions, [&](int64_t value, const std::vector<size_t>& places) {
    int64_t index = 0;
    for (size_t d = 0; d < places.size(); ++d) index += strides[d] * dimensions[d].coordinates[places[d]];
    table[index] = value;
    return true;
  });
  const char* const type =
      std::ranges::all_of(table, [](int64_t value) { return std::abs(value) <= INT_MAX; }) ? "int" : "long";
  const std::string items = fmt::format("{{{}}}", fmt::join(table, ", "));
  const std::string array =
      table.size() <= kMaxInlineValues
          ? fmt::format("({}[]){}", type, items)
          : declarations.Define("table", fmt::format("static const {} @[] = {};", type, items));
  return {fmt::format("{}[{}]", array, SumOf(0, strides, dimensions, false).text), Formula::kAtom};
}

std::optional<Formula> Simple(const Numbers& values, std::span<const Dimension> dimensions) {
  const auto [least, most] = std::ranges::minmax(values);
  if (least == most) return Formula{std::to_string(least), Formula::kAtom};
  if (std::optional<Formula> linear = Linear(values, dimensions, 0)) return linear;
  return least >= 0 && most < INT_MAX ? Linear(values, dimensions, most + 1) : std::nullopt;
}

// One formula for the lower part of the first dimension, and one for the upper.
std::optional<Formula> InTwoParts(const Numbers& values, std::span<const Dimension> dimensions) {
  const Numbers& all = dimensions[0].coordinates;
  const size_t stride = StrideOf(dimensions, 0);
  const auto part = [&](size_t first, size_t end) {
    std::vector<Dimension> narrowed(dimensions.begin(), dimensions.end());
    narrowed[0].coordinates.assign(all.begin() + first, all.begin() + end);
    return Simple(Numbers(values.begin() + first * stride, values.begin() + end * stride), narrowed);
  };
  for (const size_t cut : {size_t{1}, all.size() / 2, all.size() - 1}) {
    if (cut == 0 || cut >= all.size()) continue;
    const std::optional<Formula> lower = part(0, cut), upper = lower ? part(cut, all.size()) : std::nullopt;
    if (lower && upper)
      return Formula{
          fmt::format("({} < {} ? {} : {})", dimensions[0].name, all[cut], lower->text, upper->text),
          Formula::kAtom};
  }
  return std::nullopt;
}

std::string Stretches(const Numbers& chosen, int ranks) {
  Lines tests;
  for (size_t first = 0, last = 0; first < chosen.size(); first = ++last) {
    while (last + 1 < chosen.size() && chosen[last + 1] == chosen[last] + 1) ++last;
    const int64_t low = chosen[first], high = chosen[last];
    tests.push_back(low == high         ? fmt::format("rank == {}", low)
                    : low == 0          ? fmt::format("rank < {}", high + 1)
                    : high == ranks - 1 ? fmt::format("rank >= {}", low)
                                        : fmt::format("(rank >= {} && rank < {})", low, high + 1));
  }
  return fmt::format("{}", fmt::join(tests, " || "));
}

}  // namespace

Formula FormulaFor(const Numbers& values, std::span<const Dimension> dimensions, Declarations& declarations) {
  if (std::optional<Formula> simple = Simple(values, dimensions)) return *simple;
  if (std::optional<Formula> parts =
          values.size() > kMaxInlineValues ? InTwoParts(values, dimensions) : std::nullopt)
    return *parts;
  return Table(values, dimensions, declarations);
}

std::string ConditionFor(const Numbers& chosen, int ranks) {
  if (chosen.size() > 1 && std::ssize(chosen) == ranks - 1) {
    int missing = 0;
    while (missing < ranks - 1 && chosen[missing] == missing) ++missing;
    return fmt::format("rank != {}", missing);
  }
  const int64_t step = chosen.size() > 1 ? chosen[1] - chosen[0] : 1;
  const bool even =
      std::ranges::adjacent_find(chosen, [=](int64_t a, int64_t b) { return b - a != step; }) == chosen.end();
  if (step > 1 && even && chosen[0] < step && chosen.back() + step >= ranks)
    return fmt::format("rank % {} == {}", step, chosen[0]);
  return Stretches(chosen, ranks);
}

}  // namespace mpifuzz
