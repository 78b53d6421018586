// The edges of an instrumented library, in memory that all launches of one search share with the driver.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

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

}  // namespace mpifuzz
