#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace mpifuzz {

// The counts are of the search alone; the times cover minimizing and confirming too.
struct Stats {
  std::string library;
  uint64_t seed = 0;
  int64_t cases = 0, datatypes = 0, transfers = 0, payload_bytes = 0, restarts = 0;
  double cpu_s = 0, wall_s = 0;
  double first_case_s = 0;
  std::map<std::string, int64_t> calls;
};

}  // namespace mpifuzz
