#include "src/reduce/drop_settings.h"

#include <set>

#include "src/reduce/drop_chunks.h"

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
  const auto suffice = [&](const std::vector<Setting>& settings) {
    return attempt([&](Setup& s) { s.settings = settings; });
  };
  if (suffice({})) attempt([](Setup& s) { s.route.clear(); });
  std::vector<Setting> settings = c.setup.settings;
  DropChunks(settings, suffice, [] { return false; });
  attempt([](Setup& s) { s.route.clear(); });
  return c;
}

}  // namespace mpifuzz
