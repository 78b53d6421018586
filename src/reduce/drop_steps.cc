#include <algorithm>

#include "src/reduce/reducers.h"

namespace mpifuzz {

bool DropSteps(const Case& c, const Offer& offer) {
  const size_t steps = c.steps.size();
  for (size_t length = steps / 2; length > 0; length /= 2) {
    for (size_t first = 0; first < steps; first += length) {
      const size_t end = std::min(first + length, steps);
      if (offer([=](Draft& d) { d.steps.erase(d.steps.begin() + first, d.steps.begin() + end); }))
        return true;
    }
  }
  return false;
}

}  // namespace mpifuzz
