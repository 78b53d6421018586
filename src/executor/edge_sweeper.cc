#include "src/executor/edge_sweeper.h"

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <optional>

namespace mpifuzz {
namespace {

// Nothing for the rank program itself, and for a plug-in that was unloaded during MPI_Init. The others are
// kept from being unloaded later.
std::optional<Dl_info> Pin(const mpifuzz_module& module) {
  Dl_info file{};
  if (module.places == nullptr || dladdr(module.counters, &file) == 0 ||
      std::strcmp(file.dli_fname, module.path) != 0)
    return std::nullopt;
  return dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) != nullptr ? std::optional(file)
                                                                                    : std::nullopt;
}

const ModuleEdges* Find(const EdgeTable& table, int module_count, const mpifuzz_module& module) {
  const auto known = std::span(table.modules).first(module_count);
  const auto found = std::ranges::find_if(known, [&](const ModuleEdges& edges) {
    return std::strcmp(edges.path.data(), module.path) == 0 && edges.count == module.count;
  });
  return found == known.end() ? nullptr : &*found;
}

}  // namespace

void PublishEdges(std::span<const mpifuzz_module> modules, EdgeTable& table) {
  if (table.module_count != 0) return;
  int count = 0;
  uint32_t first = 0;
  for (const mpifuzz_module& module : modules) {
    const std::optional<Dl_info> file = Pin(module);
    if (!file || count == kMaxModules || module.count > kMaxEdges - first ||
        Find(table, count, module) != nullptr)
      continue;
    ModuleEdges& edges = table.modules[count++] = {{}, first, static_cast<uint32_t>(module.count)};
    std::snprintf(edges.path.data(), edges.path.size(), "%s", module.path);
    const auto base = reinterpret_cast<uintptr_t>(file->dli_fbase);
    // The table has an address and flags for each edge.
    for (size_t i = 0; i < module.count; ++i)
      table.offsets[first++] = module.places[2 * i] > base ? module.places[2 * i] - base : 0;
  }
  table.module_count = count;
}

EdgeSweeper::EdgeSweeper(std::span<const mpifuzz_module> modules, EdgeTable& table) : table_(&table) {
  for (const mpifuzz_module& module : modules) {
    if (const ModuleEdges* const edges = Find(table, table.module_count, module);
        edges != nullptr && Pin(module))
      modules_.push_back({{module.counters, module.count}, edges->first});
  }
}

size_t EdgeSweeper::Sweep(std::span<uint32_t> taken) {
  using Block = std::array<uint64_t, 8>;
  size_t listed = 0;
  const auto take = [&](const Counters& module, size_t at) {
    module.bytes[at] = 0;
    const uint32_t edge = module.first + at;
    // Writing each time would make the ranks fight over these lines.
    if (table_->reached[edge] == 0) table_->reached[edge] = 1;
    if (listed < taken.size()) taken[listed++] = edge;
  };
  for (const Counters& module : modules_) {
    size_t at = 0;
    // Nearly all are 0.
    for (; at + sizeof(Block) <= module.bytes.size(); at += sizeof(Block)) {
      const auto word = [&](size_t i) {
        uint64_t bits = 0;
        std::memcpy(&bits, &module.bytes[at + i * sizeof bits], sizeof bits);
        return bits;
      };
      uint64_t any = 0;
      for (size_t i = 0; i < Block().size(); ++i) any |= word(i);
      for (size_t i = 0; any != 0 && i < Block().size(); ++i) {
        for (uint64_t bits = word(i); bits != 0;) {
          const int byte = std::countr_zero(bits) / 8;
          bits &= ~(uint64_t{0xff} << (8 * byte));
          take(module, at + i * sizeof bits + byte);
        }
      }
    }
    for (; at < module.bytes.size(); ++at) {
      if (module.bytes[at] != 0) take(module, at);
    }
  }
  return listed;
}

}  // namespace mpifuzz
