// Chooses few cases that together have all the features of many.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace mpifuzz {

struct CoverCandidate {
  std::vector<uint32_t> features;  // Each once.
  size_t bytes;
};

// The places of at most `most` candidates. Each adds more than any after it, and of equals it is the
// smallest.
std::vector<size_t> GreedyCover(const std::vector<CoverCandidate>& candidates, size_t most);

}  // namespace mpifuzz
