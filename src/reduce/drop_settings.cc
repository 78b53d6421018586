#include "src/reduce/drop_settings.h"

#include <algorithm>
#include <set>

namespace mpifuzz {

Case DropSettings(Case c, const std::function<bool(const Case&)>& still_fails) {
  std::set<Setup> tried = {c.setup};
  const auto attempt = [&](const auto& edit) {
    Case candidate = c;
    edit(candidate.setup);
    if (!tried.insert(candidate.setup).second || !still_fails(candidate)) return false;
    c = std::move(candidate);
    return true;
  };
  const auto drop_range = [&](size_t first, size_t end) {
    return attempt([=](Setup& s) { s.settings.erase(s.settings.begin() + first, s.settings.begin() + end); });
  };
  if (drop_range(0, c.setup.settings.size())) attempt([](Setup& s) { s.route.clear(); });
  // Halves, then quarters and so on.
  for (size_t length = (c.setup.settings.size() + 1) / 2; length > 0;) {
    for (size_t first = 0; first < c.setup.settings.size();) {
      const size_t end = std::min(first + length, c.setup.settings.size());
      if (!drop_range(first, end)) first = end;
    }
    length = length == 1 ? 0 : (std::min(length, c.setup.settings.size()) + 1) / 2;
  }
  attempt([](Setup& s) { s.route.clear(); });
  return c;
}

}  // namespace mpifuzz
