#include "src/launch/memory.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "src/launch/control_groups.h"

namespace mpifuzz {

int64_t MemoryLimitBytes() {
  int64_t limit = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  for (const std::filesystem::path& group : ControlGroups("memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      if (int64_t bytes = 0; std::ifstream(group / file) >> bytes) limit = std::min(limit, bytes);
    }
  }
  return limit;
}

}  // namespace mpifuzz
