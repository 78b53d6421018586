// The edges of an instrumented library, in memory that all launches of one search share with the driver.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

namespace mpifuzz {

constexpr int kMaxModules = 256;
constexpr uint32_t kMaxEdges = 1 << 24, kMaxEdgesOfCase = 1 << 16;

// A program or a shared library.
struct ModuleEdges {
  std::array<char, 1024> path;
  uint32_t first, count;
};

// Mapped from a sparse file, and never constructed. The first rank to start describes the modules.
struct EdgeTable {
  std::atomic<int> module_count;
  std::array<ModuleEdges, kMaxModules> modules;
  std::array<uint32_t, kMaxEdges> offsets;  // In its module; 0 for an edge that has no address.
  std::array<uint8_t, kMaxEdges> reached;
};

// A library may write anywhere in its process, so nothing in the table is trusted to be in range.
inline std::vector<ModuleEdges> ModulesOf(const EdgeTable& table) {
  std::vector<ModuleEdges> modules(
      table.modules.begin(), table.modules.begin() + std::clamp(table.module_count.load(), 0, kMaxModules));
  std::erase_if(modules, [](const ModuleEdges& m) {
    return m.path.back() != 0 || m.first > kMaxEdges || m.count > kMaxEdges - m.first;
  });
  return modules;
}

inline uint32_t EdgeCountOf(const EdgeTable& table) {
  uint32_t end = 0;
  for (const ModuleEdges& module : ModulesOf(table)) end = std::max(end, module.first + module.count);
  return end;
}

}  // namespace mpifuzz
