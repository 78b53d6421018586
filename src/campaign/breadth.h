#pragma once

#include <vector>

#include "src/generate/swarm.h"
#include "src/steer/traits.h"

namespace mpifuzz {

// Estimates how much of the search a pattern covers, from a fixed sample of generated steps.
class Breadth {
 public:
  // `ranks` is 0 for a mix.
  Breadth(GeneratorOptions options, int ranks, int least_ranks = 1);

  // From 0 to 1.
  double Of(const Traits& needed) const;

 private:
  std::vector<Traits> steps_, one_sided_steps_, file_steps_;
};

}  // namespace mpifuzz
