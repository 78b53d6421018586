// Reads what sanitizers print, with the frames of its stacks still unnamed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mpifuzz {

struct SanitizerReport {
  bool undefined = false;  // Of UBSan.
  // MPI asks for what it reports: data at any address, or at offsets from MPI_BOTTOM.
  bool asked_for = false;
  std::string fault;     // Such as "reads outside a buffer", with no address or number in it.
  std::string function;  // The library's innermost.
  // Equal for the same fault under the same stack, in a rank and in a reproducer, and from run to run.
  uint64_t site = 0;
  // Likewise for the stack below `function`, or for all of UBSan's lines in that; 0 if there is none.
  uint64_t family = 0;
  std::string text;  // Symbolized.
};

// All those in a process's output, in order. Thread-safe.
std::vector<SanitizerReport> SanitizerReportsIn(const std::string& output, size_t most = SIZE_MAX);

}  // namespace mpifuzz
