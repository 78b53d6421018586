#include "src/store/versions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace mpifuzz {
namespace {

constexpr auto kNewestReleases = NameList("MPICH 5.0.2", "MVAPICH 4.1", "Open MPI 5.0.11");

auto OrderOf(std::string_view library) {
  const std::string_view product = ProductOf(library);
  std::array<int, 4> numbers{};
  const char *at = library.begin() + product.size(), *const end = library.end();
  for (int& number : numbers) {
    if (at != end && (*at == ' ' || *at == '.')) at = std::from_chars(at + 1, end, number).ptr;
  }
  const bool is_release = at == end || std::isalpha(static_cast<unsigned char>(*at)) == 0 || *at == 'p';
  return std::tuple(product, numbers, is_release, std::string_view(at, end));
}

// Those that ran the case, and whether it failed.
std::vector<std::pair<std::string_view, bool>> InOrder(const Results& results) {
  std::vector<std::pair<std::string_view, bool>> ran;
  for (const auto& [library, result] : results) {
    if (result != Result::kSkipped) ran.emplace_back(library, result != Result::kPasses);
  }
  std::ranges::sort(ran, VersionBefore, &decltype(ran)::value_type::first);
  return ran;
}

}  // namespace

std::string_view ProductOf(std::string_view library) {
  const auto starts_version = [](char a, unsigned char b) { return a == ' ' && std::isdigit(b) != 0; };
  return {library.begin(), std::ranges::adjacent_find(library, starts_version)};
}

bool MayShareCode(std::string_view a, std::string_view b) {
  const auto are_strangers = [](std::string_view one, std::string_view other) {
    return one == "Open MPI" && (other.ends_with("MPICH") || other.starts_with("MVAPICH"));
  };
  return !are_strangers(ProductOf(a), ProductOf(b)) && !are_strangers(ProductOf(b), ProductOf(a));
}

bool VersionBefore(std::string_view a, std::string_view b) { return OrderOf(a) < OrderOf(b); }

std::string_view NewestReleaseOf(std::string_view library) {
  const auto* const newest = std::ranges::find(kNewestReleases, ProductOf(library), ProductOf);
  return newest == kNewestReleases.end() ? "" : *newest;
}

std::optional<bool> ExpectedToFail(const Results& results, std::string_view library) {
  std::optional<bool> expected;
  for (const auto& [other, failed] : InOrder(results)) {
    if (ProductOf(other) == ProductOf(library) && (!expected || !VersionBefore(library, other)))
      expected = failed;
  }
  return expected;
}

bool MayAffect(const Finding& bug, std::string_view library) {
  return MayShareCode(bug.library, library) && ExpectedToFail(bug.libraries, library) != false;
}

std::string ChangesIn(const Results& results) {
  const auto ran = InOrder(results);
  std::vector<std::string> changes;
  for (size_t i = 1; i < ran.size(); ++i) {
    const auto& [library, failed] = ran[i];
    if (ProductOf(library) == ProductOf(ran[i - 1].first) && failed != ran[i - 1].second)
      changes.push_back(fmt::format("{} in {}", failed ? "began" : "ended", library));
  }
  return fmt::format("{}", fmt::join(changes, "; "));
}

std::vector<std::string> LibrariesWith(Result result, const Results& results) {
  std::vector<std::string> libraries;
  for (const auto& [library, its] : results) {
    if (its == result) libraries.push_back(library);
  }
  std::ranges::sort(libraries, VersionBefore);
  return libraries;
}

}  // namespace mpifuzz
