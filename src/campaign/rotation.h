// Picks the route and the settings for each turn of a lane that varies them.
#pragma once

#include "src/campaign/schedule.h"
#include "src/launch/transports.h"

namespace mpifuzz {

class Rotation {
 public:
  // Takes the routes of `asked`, which are transports or routes, and in any case `main_route`.
  Rotation(const Tuning& tuning, Transports& transports, std::string main_route, Strings asked, uint64_t seed)
      : tuning_(tuning),
        transports_(transports),
        main_route_(std::move(main_route)),
        asked_(std::move(asked)),
        seed_(seed) {}

  // A route is proved when it first comes up, and left out if that fails.
  Setup Next(const Lane& lane, const Deadline& deadline);

 private:
  std::string NextRoute(Choices& choices, const Deadline& deadline);

  const Tuning& tuning_;
  Transports& transports_;
  const std::string main_route_;
  Strings asked_;                     // Until their routes are looked up.
  std::vector<const Route*> routes_;  // As often as they are to be drawn.
  const uint64_t seed_;
};

}  // namespace mpifuzz
