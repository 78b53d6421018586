#include "src/launch/coverage.h"

#include <algorithm>
#include <span>
#include <unordered_set>

namespace mpifuzz {

int64_t Coverage::ReachedCount() const {
  int64_t count = 0;
  for (uint32_t edge = 0, end = EdgeCount(); edge < end; ++edge)
    count += table_->reached[edge] != 0 && table_->offsets[edge] != 0;
  return count;
}

std::vector<ModuleCoverage> Coverage::ByModule() const {
  std::vector<ModuleCoverage> all;
  for (const ModuleEdges& module : ModulesOf(*table_)) {
    ModuleCoverage& one = all.emplace_back(ModuleCoverage{.path = module.path.data()});
    for (uint32_t edge = module.first; edge < module.first + module.count; ++edge) {
      if (table_->offsets[edge] == 0) continue;
      one.offsets.push_back(table_->offsets[edge]);
      one.reached.push_back(table_->reached[edge] != 0);
    }
  }
  return all;
}

void Coverage::Adopt(const std::string& module, const std::vector<uint32_t>& offsets) const {
  std::unordered_set<uint32_t> strays(offsets.begin(), offsets.end());
  std::vector<uint32_t> edges;
  for (const ModuleEdges& known : ModulesOf(*table_)) {
    for (uint32_t edge = known.first; module == known.path.data() && edge < known.first + known.count;
         ++edge) {
      if (strays.erase(table_->offsets[edge]) != 0) edges.push_back(edge);
    }
  }
  if (!strays.empty()) return;
  for (const uint32_t edge : edges) table_->reached[edge] = 1;
}

}  // namespace mpifuzz
