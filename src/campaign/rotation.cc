#include "src/campaign/rotation.h"

namespace mpifuzz {

std::string Rotation::NextRoute(Choices& choices, const Deadline& deadline) {
  // The first way to a transport is the one that most users take.
  constexpr size_t kWeightOfFirst = 3;
  // Nobody depends on any one of them, so one that is stuck must not take a short run's time.
  constexpr Seconds kProofLimit{6};
  for (const std::string& asked : std::exchange(asked_, {})) {
    size_t weight = kWeightOfFirst;
    for (const Route* route : tuning_.Routes(asked)) {
      if (!tuning_.Contradicted(*route)) routes_.insert(routes_.end(), std::exchange(weight, 1), route);
    }
  }
  while (!routes_.empty()) {
    const Route* const route = choices.From(routes_);
    std::string name = transports_.NameInSetup(*route);
    if (transports_.Prove(*route, kProofLimit, deadline).problem.empty() || name == main_route_) return name;
    std::erase(routes_, route);
  }
  return main_route_;
}

Setup Rotation::Next(const Lane& lane, const Deadline& deadline) {
  const uint64_t seed = Choices(seed_, static_cast<uint64_t>(lane.theme), lane.ranks[0]).Below(INT64_MAX);
  Choices choices(seed, 0, lane.turns);
  // Files hardly depend on it, and the others take longer to start.
  const std::string route = lane.theme == Theme::kFiles ? main_route_ : NextRoute(choices, deadline);
  // Settings are first tried on a plain message, which would make the connections.
  if (lane.theme == Theme::kConnect) return {.route = route};
  return tuning_.Draw(route, lane.theme, seed, lane.turns);
}

}  // namespace mpifuzz
