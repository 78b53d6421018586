#include "src/cli/quantities.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <optional>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

// The sum of numbers with units. A number without a unit must stand alone.
std::optional<double> Sum(std::string text, const std::map<std::string, double>& units) {
  std::erase(text, ' ');
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  const char *at = text.data(), *const end = at + text.size();
  double sum = 0;
  while (at != end) {
    double number = 0;
    const char* const unit_start = std::from_chars(at, end, number, std::chars_format::fixed).ptr;
    const char* const unit_end =
        std::find_if_not(unit_start, end, [](unsigned char c) { return std::isalpha(c); });
    const auto unit = units.find(std::string(unit_start, unit_end));
    if (!std::isdigit(static_cast<unsigned char>(*at)) || unit == units.end()) return std::nullopt;
    if (unit->first.empty() && (at != text.data() || unit_end != end)) return std::nullopt;
    sum += number * unit->second;
    at = unit_end;
  }
  return sum > 0 ? std::optional(sum) : std::nullopt;
}

constexpr double kKi = 1024, kMi = kKi * kKi, kGi = kKi * kMi;

std::optional<double> Bytes(const std::string& text) {
  return Sum(text, {{"", 1},
                    {"b", 1},
                    {"k", kKi},
                    {"kb", kKi},
                    {"kib", kKi},
                    {"m", kMi},
                    {"mb", kMi},
                    {"mib", kMi},
                    {"g", kGi},
                    {"gb", kGi},
                    {"gib", kGi}});
}

}  // namespace

std::chrono::duration<double> ParseTime(const std::string& text) {
  constexpr double kDay = 86400;
  const std::optional<double> seconds = Sum(
      text, {{"", 1}, {"ms", 0.001}, {"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", kDay}});
  if (!seconds || *seconds > 3650 * kDay)
    throw InputError(fmt::format("--time {:?} is not a positive time such as 90s, 10m or 2h", text));
  return std::chrono::duration<double>(*seconds);
}

int64_t ParsePayload(const std::string& text) {
  const std::optional<double> bytes = Bytes(text);
  if (!bytes || *bytes < 1 || *bytes > 4 * kMi)
    throw InputError(fmt::format("--payload {:?} is not a size between 1 and 4M, such as 700 or 21k", text));
  return static_cast<int64_t>(*bytes);
}

int64_t ParseMemory(const std::string& text) {
  const std::optional<double> bytes = Bytes(text);
  if (!bytes || *bytes < 64 * kMi || *bytes > kMi * kGi)
    throw InputError(fmt::format("--memory {:?} is not a size of at least 64M, such as 512M or 8G", text));
  return static_cast<int64_t>(*bytes);
}

}  // namespace mpifuzz
