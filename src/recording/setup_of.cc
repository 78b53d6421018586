#include "src/recording/setup_of.h"

#include <algorithm>

namespace mpifuzz {
namespace {

// Lists such as "self,tcp" can come in any order.
std::string Tidy(std::string variable) {
  std::ranges::sort(std::span(variable).subspan(NameOfVariable(variable).size()));
  return variable;
}

}  // namespace

Setup SetupOf(const Recording& recording, const Tuning& tuning) {
  Setup setup;
  std::set<std::string> had;
  for (const std::string& variable : recording.settings) {
    had.insert(Tidy(variable));
    const std::optional<Setting> setting =
        IsPlainVariable(variable) ? tuning.Adopt({variable}) : std::nullopt;
    if (setting) setup.settings.push_back(*setting);
  }
  const auto agreement = [&](const Route* route) {
    return route == nullptr ? 0 : std::ranges::count_if(route->env, [&](const std::string& one) {
      return had.contains(Tidy(one));
    });
  };
  // A network's variables only choose among routes: sites set them whether or not the library uses it.
  const auto is_chosen = [&](const Route& route) {
    return std::ranges::any_of(route.env, [&](const std::string& one) {
      return had.contains(Tidy(one)) && !one.starts_with("UCX_") && !one.starts_with("FI_");
    });
  };
  const Route* best = tuning.usual();
  for (const char* transport : {"shm", "tcp", "ib"}) {
    for (const Route* route : tuning.Routes(transport)) {
      if (is_chosen(*route) && agreement(route) > agreement(best)) best = route;
    }
  }
  if (best != tuning.usual() && recording.ranks > 1) setup.route = best->name;
  return setup;
}

}  // namespace mpifuzz
