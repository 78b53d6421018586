// Reads and clears the counters that Clang's coverage puts into a library.
#pragma once

#include <span>
#include <vector>

#include "src/mpi/binding.h"
#include "src/wire/edges.h"

namespace mpifuzz {

// Describes the modules, unless an earlier rank has.
void PublishEdges(std::span<const mpifuzz_module> modules, EdgeTable& table);

class EdgeSweeper {
 public:
  EdgeSweeper() = default;
  // Leaves out the modules that the table does not have.
  EdgeSweeper(std::span<const mpifuzz_module> modules, EdgeTable& table);

  // Marks the edges taken since the last sweep as reached, and lists as many as `taken` has room for.
  size_t Sweep(std::span<uint32_t> taken = {});

 private:
  struct Counters {
    std::span<uint8_t> bytes;
    uint32_t first;
  };

  EdgeTable* table_ = nullptr;
  std::vector<Counters> modules_;
};

}  // namespace mpifuzz
