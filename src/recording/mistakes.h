// The rules of the standard that a recorded program breaks, of the few that a recording shows.
#pragma once

#include "src/recording/recording.h"

namespace mpifuzz {

struct Mistake {
  const Use* use;
  std::string rule;
};

std::vector<Mistake> MistakesIn(const Recording& recording);

}  // namespace mpifuzz
