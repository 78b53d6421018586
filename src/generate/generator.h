// Derives cases from a seed. Every rank, and the driver, derives the same case from the same number.
#pragma once

#include <utility>

#include "src/case/case.h"
#include "src/generate/swarm.h"

namespace mpifuzz {

class Generator {
 public:
  explicit Generator(const GeneratorOptions& options) : options_(options) {}

  // Overwrites `c`, reusing its memory.
  void Generate(int64_t index, int ranks, Case& c);

 private:
  GeneratorOptions options_;
  Swarm swarm_;
  std::pair<int64_t, int> swarm_key_{-1, 0};  // The number and the ranks that swarm_ was drawn for.
};

}  // namespace mpifuzz
