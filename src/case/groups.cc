#include "src/case/groups.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace mpifuzz {
namespace {

using Rule = std::string_view;
constexpr size_t kMaxLevels = 16, kMaxDims = 6;
constexpr int64_t kMaxNumber = 1000;

bool AllWithin(const Numbers& numbers, int64_t limit) {
  return std::ranges::all_of(numbers, [=](int64_t number) { return number >= 0 && number <= limit; });
}

// The level with only the fields that its verb takes.
CommLevel Relevant(const CommLevel& level) {
  switch (level.verb) {
    case Making::kDup:
      return {.hint = level.hint, .nonblocking = level.nonblocking};
    case Making::kSplit:
      return {.verb = level.verb, .parts = level.parts, .omit = level.omit, .reversed = level.reversed};
    case Making::kCreate:
      return {.verb = level.verb, .omit = level.omit, .reversed = level.reversed};
    case Making::kInter:
      return {.verb = level.verb, .parts = level.parts, .reversed = level.reversed};
    case Making::kSplitType:
    case Making::kMerge:
      return {.verb = level.verb, .reversed = level.reversed};
    case Making::kCart:
      return {.verb = level.verb,
              .dims = level.dims,
              .periods = level.periods,
              .shift = level.shift,
              .spare = level.spare};
    case Making::kCartSub:
      return {.verb = level.verb, .keep = level.keep, .shift = level.shift, .spare = level.spare};
    case Making::kSelf:
      return {.verb = level.verb};
    default:
      return {.verb = level.verb,
              .degree = level.degree,
              .salt = level.salt,
              .null_arrays = level.null_arrays,
              .spare = level.spare};
  }
}

Rule CheckGrid(const Group& parent, const CommLevel& level) {
  if (level.verb == Making::kCartSub) {
    if (parent.dims.empty()) return "cart_sub needs a Cartesian parent (MPI 4.1, 8.5.7)";
    const bool fits = level.keep.size() == parent.dims.size() && AllWithin(level.keep, 1);
    return fits ? "" : "keep= needs a 0 or a 1 for each dimension";
  }
  if (level.dims.empty() || level.dims.size() > kMaxDims || !AllWithin(level.dims, kMaxNumber) ||
      std::ranges::count(level.dims, 0) > 1) {
    return "dims= needs 1 to 6 sizes, of which one may be 0";
  }
  if (!AllWithin(level.periods, 1) || (!level.periods.empty() && level.periods.size() != level.dims.size())) {
    return "periods= needs a 0 or a 1 for each dimension";
  }
  const Numbers dims = DimsOf(level, parent.size());
  const int64_t cells = std::reduce(dims.begin(), dims.end(), int64_t{1}, std::multiplies());
  return cells == 0 || cells > parent.size() ? "a grid must be no larger than its group (MPI 4.1, 8.5.1)"
                                             : "";
}

Rule Check(const Groups& parent, const CommLevel& level) {
  if (level != Relevant(level))
    return "this way of making a communicator does not take one of the keys given";
  if (!AllWithin({level.parts - 1, level.omit, std::abs(level.shift), level.degree, level.salt, level.spare},
                 kMaxNumber)) {
    return "parts must be positive; omit, degree, salt and spare 0 or more; and all at most 1000";
  }
  if (level.nonblocking && level.hint != Hint::kNone) return "a nonblocking comm_dup takes no hint";
  if (level.verb == Making::kMerge && !parent.inter)
    return "only an intercommunicator is merged (MPI 4.1, 7.6.2)";
  if (parent.inter && level.verb != Making::kMerge && level.verb != Making::kDup) {
    return "an intercommunicator can only be duplicated or merged";
  }
  for (const Group& group : parent.groups) {
    if (level.verb == Making::kInter && group.size() < 2)
      return "an intercommunicator needs two ranks (MPI 4.1, 7.6)";
    if (level.verb != Making::kCart && level.verb != Making::kCartSub) continue;
    if (const Rule rule = CheckGrid(group, level); !rule.empty()) return rule;
  }
  return "";
}

void Split(const Group& parent, bool reversed, auto colour_of, std::vector<Group>& groups) {
  std::map<int64_t, Group> by_colour;
  for (int i = 0; i < parent.size(); ++i) {
    const int member = reversed ? parent.size() - 1 - i : i;
    if (const int64_t colour = colour_of(member); colour != kNoRank)
      by_colour[colour].ranks.push_back(parent.ranks[member]);
  }
  for (auto& [colour, group] : by_colour) groups.push_back(std::move(group));
}

void MakeGrid(Group& group, Numbers dims, Numbers periods) {
  periods.resize(dims.size());
  group.ranks.resize(std::reduce(dims.begin(), dims.end(), int64_t{1}, std::multiplies()));
  group.dims = std::move(dims);
  group.periods = std::move(periods);
  group.sources.resize(group.size());
  for (int member = 0; member < group.size(); ++member) {
    for (size_t d = 0; d < group.dims.size(); ++d) {
      for (const int distance : {-1, 1}) group.sources[member].push_back(group.Shifted(member, d, distance));
    }
  }
  group.destinations = group.sources;
}

void MakeSubGrids(const Group& parent, const Numbers& keep, std::vector<Group>& groups) {
  const size_t first = groups.size();
  const auto dropped_coordinates = [&](int member) {
    const Numbers coordinates = parent.CoordinatesOf(member);
    int64_t colour = 0;
    for (size_t d = 0; d < keep.size(); ++d)
      colour = keep[d] != 0 ? colour : colour * parent.dims[d] + coordinates[d];
    return colour;
  };
  Split(parent, false, dropped_coordinates, groups);
  Numbers dims, periods;
  for (size_t d = 0; d < keep.size(); ++d) {
    if (keep[d] == 0) continue;
    dims.push_back(parent.dims[d]);
    periods.push_back(parent.periods[d]);
  }
  for (size_t i = first; i < groups.size(); ++i) MakeGrid(groups[i], dims, periods);
}

// Lists start at another place for each salt, so that sorted order is not the only one.
void MakeGraph(Group& group, const CommLevel& level) {
  const int size = group.size();
  const auto linked = [&](int from, int to) {
    if (level.verb == Making::kGraph && from > to) std::swap(from, to);
    return Scramble(level.salt, from, to) % size < level.degree;
  };
  group.sources.resize(size);
  group.destinations.resize(size);
  for (int member = 0; member < size; ++member) {
    for (int i = 0; i < size; ++i) {
      const int other = static_cast<int>((i + level.salt) % size);
      if (linked(member, other)) group.destinations[member].push_back(other);
      if (linked(other, member)) group.sources[member].push_back(other);
    }
  }
}

void AddGroups(const Groups& parents, int index, const CommLevel& level, std::vector<Group>& groups) {
  const Group& parent = parents.groups[index];
  switch (level.verb) {
    case Making::kDup:
      return groups.push_back(parent);
    case Making::kMerge:
      if (parent.peers < index) return;
      groups.emplace_back();
      for (const int side : {level.reversed ? parent.peers : index, level.reversed ? index : parent.peers}) {
        std::ranges::copy(parents.groups[side].ranks, std::back_inserter(groups.back().ranks));
      }
      return;
    case Making::kCart:
      return MakeGrid(groups.emplace_back(Group{.ranks = parent.ranks}), DimsOf(level, parent.size()),
                      level.periods);
    case Making::kCartSub:
      return MakeSubGrids(parent, level.keep, groups);
    case Making::kGraph:
    case Making::kDistGraphAdjacent:
    case Making::kDistGraph:
      return MakeGraph(groups.emplace_back(Group{.ranks = parent.ranks}), level);
    default:
      return Split(
          parent, level.reversed, [&](int member) { return ColourOf(level, member, parent.size()); }, groups);
  }
}

Topology TopologyOf(const Groups& parent, Making verb) {
  switch (verb) {
    case Making::kDup:
      return parent.topology;
    case Making::kCart:
    case Making::kCartSub:
      return Topology::kCart;
    case Making::kGraph:
      return Topology::kGraph;
    case Making::kDistGraphAdjacent:
      return Topology::kDistGraph;
    case Making::kDistGraph:
      return Topology::kUnorderedDistGraph;
    default:
      return Topology::kNone;
  }
}

void Seat(Groups& made, size_t ranks) {
  made.seats.resize(ranks);
  for (int index = 0; index < std::ssize(made.groups); ++index) {
    Group& group = made.groups[index];
    group.peers = made.inter ? index ^ 1 : index;
    for (int member = 0; member < group.size(); ++member) made.seats[group.ranks[member]] = {index, member};
  }
}

}  // namespace

Numbers Group::CoordinatesOf(int member) const {
  Numbers coordinates(dims.size());
  for (size_t d = dims.size(); d-- > 0; member /= static_cast<int>(dims[d]))
    coordinates[d] = member % dims[d];
  return coordinates;
}

int Group::Shifted(int member, size_t dimension, int64_t distance) const {
  const int64_t stride = std::reduce(dims.begin() + dimension + 1, dims.end(), int64_t{1}, std::multiplies());
  const int64_t size = dims[dimension], from = member / stride % size, to = from + distance;
  if (periods[dimension] == 0 && (to < 0 || to >= size)) return kNoRank;
  return static_cast<int>(member + ((to % size + size) % size - from) * stride);
}

int ColourOf(const CommLevel& level, int member, int size) {
  if (level.verb == Making::kSelf) return member;
  if (level.verb == Making::kInter) return member < std::min<int64_t>(level.parts, size - 1) ? 0 : 1;
  return member >= size - level.omit ? kNoRank : static_cast<int>(member % level.parts);
}

Numbers DimsOf(const CommLevel& level, int size) {
  Numbers dims = level.dims;
  int64_t fixed = 1;
  for (const int64_t dim : dims) fixed *= std::max<int64_t>(dim, 1);
  std::ranges::replace(dims, 0, size / fixed);
  return dims;
}

uint32_t Scramble(int64_t salt, int first, int second) {
  uint64_t mixed = static_cast<uint64_t>(salt) << 40 ^ static_cast<uint64_t>(first + 1) << 20 ^ (second + 1);
  for (int i = 0; i < 2; ++i) mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
  return mixed >> 32;
}

Groups WorldOf(int ranks) {
  Groups world{.groups = {{.ranks = Ranks(ranks)}}};
  std::iota(world.groups[0].ranks.begin(), world.groups[0].ranks.end(), 0);
  Seat(world, ranks);
  return world;
}

Groups GroupsOf(const Groups& parent, const CommLevel& level) {
  Groups made{.inter = level.verb == Making::kInter || (level.verb == Making::kDup && parent.inter),
              .topology = TopologyOf(parent, level.verb),
              .hints = static_cast<uint8_t>(parent.hints | 1 << static_cast<int>(level.hint)),
              .broken_rule = Check(parent, level)};
  if (!made.broken_rule.empty()) return made;
  for (int index = 0; index < std::ssize(parent.groups); ++index)
    AddGroups(parent, index, level, made.groups);
  Seat(made, parent.seats.size());
  return made;
}

Groups GroupsOf(const Comm& comm, int ranks) {
  if (comm.size() > kMaxLevels) return {.broken_rule = "a communicator is limited to 16 levels"};
  Groups groups = WorldOf(ranks);
  for (size_t i = 0; i < comm.size() && groups.broken_rule.empty(); ++i) {
    const bool needs_world = comm[i].verb == Making::kSelf || comm[i].verb == Making::kSplitType;
    if (needs_world && i > 0) return {.broken_rule = "comm_self and comm_split_type take no parent"};
    groups = GroupsOf(groups, comm[i]);
  }
  return groups;
}

}  // namespace mpifuzz
