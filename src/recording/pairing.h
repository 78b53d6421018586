// Finds the receive of each recorded send. A tape has only the last calls, and never which sender a wildcard
// took, so this is a likely matching and no more.
#pragma once

#include "src/recording/recording.h"

namespace mpifuzz {

struct Pairing {
  struct Pair {
    // By End. Either may be null, for one that is not on a tape.
    std::array<const Event*, 2> events{};
    std::array<int, 2> ranks{kNobody, kNobody};
    const Event* probe = nullptr;  // That came just before the receive.
  };

  std::vector<Pair> pairs;
  std::map<const Event*, std::vector<size_t>> of_event;
};

Pairing PairMessages(const Recording& recording, const std::vector<const RecordedRank*>& ranks);

}  // namespace mpifuzz
