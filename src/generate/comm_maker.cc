#include "src/generate/comm_maker.h"

namespace mpifuzz {
namespace {

int SmallestGroup(const Groups& groups) {
  int smallest = 1 << 20;
  for (const Group& group : groups.groups) smallest = std::min(smallest, group.size());
  return groups.groups.empty() ? 1 : smallest;
}

// Dimensions of 1 and 2 are the commonest: there a rank's two neighbours are one.
CommLevel DrawGrid(Choices& choices, int size) {
  CommLevel level{.verb = Making::kCart};
  const int64_t dims = choices.Of({1, 1, 2, 2, 3, 4});
  for (int64_t d = 0; d < dims; ++d) {
    const bool fills = d + 1 == dims && !choices.OneIn(4);
    level.dims.push_back(fills ? 0 : std::min<int64_t>(choices.Of({1, 2, 2, 3, 4, 5}), size));
    size /= static_cast<int>(std::max<int64_t>(level.dims.back(), 1));
    level.periods.push_back(choices.Below(2));
  }
  std::swap(level.dims.back(), level.dims[choices.Below(dims)]);
  return level;
}

CommLevel DrawTopology(const Swarm& swarm, Choices& choices, const Groups& parent) {
  const int64_t spare = swarm.Awkward(Feature::kNullArguments, 2, choices) ? choices.Of({1, 3}) : 0;
  CommLevel level;
  if (parent.topology == Topology::kCart && !parent.groups.empty() && !parent.groups[0].dims.empty()) {
    level.verb = Making::kCartSub;
    for (size_t d = 0; d < parent.groups[0].dims.size(); ++d) level.keep.push_back(choices.Below(2));
    if (!choices.OneIn(4)) level.keep[choices.Below(std::ssize(level.keep))] = 1;
  } else if (choices.OneIn(2)) {
    level = DrawGrid(choices, SmallestGroup(parent));
  } else {
    const Making verb = choices.Of(
        {Making::kGraph, Making::kDistGraphAdjacent, Making::kDistGraphAdjacent, Making::kDistGraph});
    // Libraries agree in refusing null edges in MPI_Graph_create, and the standard does not say that they may
    // not.
    return {.verb = verb,
            .degree = choices.Of({0, 1, 1, 2, 2, 3, 8}),
            .salt = choices.Below(100),
            .null_arrays = verb != Making::kGraph && swarm.Awkward(Feature::kNullArguments, 3, choices),
            .spare = spare};
  }
  level.spare = spare;
  if (choices.OneIn(2))
    level.shift = choices.OneIn(4) ? choices.Between(-300, 300) : choices.Of({-1, -1, -2, 2, 3, -3});
  return level;
}

CommLevel DrawGrouping(Choices& choices, const Groups& parent, bool may_be_predefined) {
  const int size = SmallestGroup(parent);
  const bool reversed = choices.OneIn(2);
  const int64_t omit =
      choices.OneIn(3) ? choices.Between(1, choices.OneIn(8) ? size : std::max(size / 2, 1)) : 0;
  if (parent.inter)
    return choices.OneIn(4) ? CommLevel{} : CommLevel{.verb = Making::kMerge, .reversed = reversed};
  switch (choices.Below(may_be_predefined ? 10 : 8)) {
    case 0:
      return {.nonblocking = choices.OneIn(2)};
    case 1:
    case 2:
      return {.hint = static_cast<Hint>(choices.Between(1, std::ssize(NamesOf(Hint{})) - 1))};
    case 3:
    case 4:
      return {.verb = Making::kSplit,
              .parts = {choices.Of({1, 2, 2, 3, size})},
              .omit = omit,
              .reversed = reversed};
    case 5:
      return {.verb = Making::kCreate, .omit = omit, .reversed = reversed};
    case 8:
      return {.verb = Making::kSelf};
    case 9:
      return {.verb = Making::kSplitType, .reversed = reversed};
    default:
      return size < 2
                 ? CommLevel{}
                 : CommLevel{
                       .verb = Making::kInter, .parts = {choices.Between(1, size - 1)}, .reversed = reversed};
  }
}

}  // namespace

DrawnComm DrawComm(const Swarm& swarm, Choices& choices, int ranks, bool with_topology, bool for_thread) {
  DrawnComm drawn{{}, WorldOf(ranks)};
  const auto descend = [&](CommLevel level) {
    drawn.groups = GroupsOf(drawn.groups, level);
    drawn.comm.push_back(std::move(level));
  };
  const int groupings = !swarm.Has(Feature::kComm) ? 0
                        : with_topology            ? choices.Of({0, 0, 1})
                                                   : choices.Of({1, 1, 1, 2, 2, 3});
  for (int i = 0; i < groupings; ++i) descend(DrawGrouping(choices, drawn.groups, i == 0 && !for_thread));
  if (!with_topology) return drawn;
  if (drawn.groups.inter) descend({.verb = Making::kMerge});
  descend(DrawTopology(swarm, choices, drawn.groups));
  if (choices.OneIn(4))
    descend(drawn.groups.topology == Topology::kCart && choices.OneIn(2)
                ? DrawTopology(swarm, choices, drawn.groups)
                : CommLevel{});
  return drawn;
}

}  // namespace mpifuzz
