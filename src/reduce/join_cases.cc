#include "src/reduce/join_cases.h"

#include "src/reduce/draft.h"

namespace mpifuzz {

Case AfterStepsOf(const Case& earlier, const Case& c) {
  Draft joined(c);
  joined.max_bytes += LargestSide(earlier);
  const auto shift = [by = static_cast<int>(joined.nodes.size())](TypeId& id) {
    if (!IsLeaf(id)) id = TypeId{Index(id) + by};
  };
  for (Node node : earlier.types.nodes()) {
    std::ranges::for_each(node.children, shift);
    joined.Add(std::move(node));
  }
  joined.steps = earlier.steps;
  for (Step& step : joined.steps) ForEachType(step, shift);
  joined.steps.append_range(c.steps);
  std::vector<Case> valid = Finish(joined, 1);
  if (valid.empty()) return c;
  return std::move(valid[0]);
}

}  // namespace mpifuzz
