#include "src/launch/memory.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace mpifuzz {

int64_t MemoryLimitBytes() {
  int64_t limit = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  // Each line is ID:CONTROLLERS:PATH, with no controllers in version 2; see cgroups(7).
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    std::filesystem::path folder = unified ? "/sys/fs" : "/sys/fs/cgroup";
    for (const auto& part :
         std::filesystem::path((unified ? "cgroup" : "memory") + line.substr(line.find(":/") + 1))) {
      folder /= part;
      if (int64_t bytes = 0;
          std::ifstream(folder / (unified ? "memory.max" : "memory.limit_in_bytes")) >> bytes)
        limit = std::min(limit, bytes);
    }
  }
  return limit;
}

}  // namespace mpifuzz
