#include "src/recording/type_copier.h"

namespace mpifuzz {
namespace {

constexpr int64_t kLeastAddress = int64_t{1} << 40, kLeastAddressAtBottom = 1 << 16;
// Blocks that are further apart are in different objects. A move by a multiple keeps their alignment.
constexpr int64_t kPageBytes = 4096;
constexpr int kMostDepth = 300;

bool IsMarker(TypeId child) { return Index(child) == kLowerMarker || Index(child) == kUpperMarker; }

// Takes the MPI_LB and MPI_UB of MPI-1 out of a struct, and gives where they were.
std::array<std::optional<int64_t>, 2> TakeMarkers(Node& node) {
  std::array<std::optional<int64_t>, 2> markers;
  auto& [lower, upper] = markers;
  if (node.constructor != Constructor::kStruct || !BrokenArgumentRule(node).empty()) return markers;
  for (auto i = std::ssize(node.children); i-- > 0;) {
    if (!IsMarker(node.children[i])) continue;
    const int64_t at = node.displacements[i];
    if (Index(node.children[i]) == kLowerMarker) lower = std::min(lower.value_or(at), at);
    if (Index(node.children[i]) == kUpperMarker) upper = std::max(upper.value_or(at), at);
    node.children.erase(node.children.begin() + i);
    node.displacements.erase(node.displacements.begin() + i);
    node.blocklengths.erase(node.blocklengths.begin() + i);
  }
  return markers;
}

bool IsFar(int64_t bytes, int64_t least) { return bytes >= least || bytes <= -least; }

}  // namespace

std::optional<TypeId> TypeCopier::Add(const Node& node) {
  const TypeTable::Added added = types_.Add(node);
  broken_rule_ = added.broken_rule;
  return added ? std::optional(added.id) : std::nullopt;
}

// Moves the objects that a node's blocks lie in next to one another, and gives by how much the first moved.
int64_t TypeCopier::Gather(Node& node, const Numbers& moved_by) const {
  struct Block {
    __int128 lower, upper;  // Where it was.
    size_t index;
  };
  std::vector<Block> blocks;
  for (size_t i = 0; i < node.displacements.size(); ++i) {
    const size_t child = node.constructor == Constructor::kStruct ? i : 0;
    const Shape& shape = types_.ShapeOf(node.children[child]);
    const int64_t length = node.blocklengths.empty() ? node.blocklength : node.blocklengths[i];
    const __int128 start = __int128{node.displacements[i]} - moved_by[child],
                   reach = __int128{length - 1} * shape.Extent();
    if (length == 0 || shape.bytes == 0) {
      node.displacements[i] = 0;
    } else {
      blocks.push_back({start + shape.true_bounds.lower + std::min<__int128>(reach, 0),
                        start + shape.true_bounds.upper + std::max<__int128>(reach, 0), i});
    }
  }
  std::ranges::sort(blocks, {}, &Block::lower);
  if (blocks.empty()) return 0;
  const __int128 first_move = -(blocks[0].lower & -__int128{64});
  __int128 move = first_move, end = blocks[0].lower;
  for (const Block& block : blocks) {
    if (block.lower - end > 16 * kPageBytes)
      move -= (block.lower - end - kPageBytes) / kPageBytes * kPageBytes;
    end = std::max(end, block.upper);
    int64_t& displacement = node.displacements[block.index];
    displacement = static_cast<int64_t>(displacement + move -
                                        moved_by[node.constructor == Constructor::kStruct ? block.index : 0]);
  }
  return static_cast<int64_t>(first_move);
}

TypeCopier::Placed TypeCopier::Place(int32_t recorded, bool bottom, int depth) {
  if (recorded >= 0 && recorded < kLeafCount) return {{static_cast<TypeId>(recorded)}};
  if (recorded < 0) return {{std::nullopt, "a type that was not seen being made, or that the model lacks"}};
  if (depth > kMostDepth) return {{std::nullopt, "a type of too many levels"}};
  if (const auto known = placed_.find({recorded, bottom}); known != placed_.end()) return known->second;
  Node node = recording_.TypeOf(recorded).node;
  auto [lower, upper] = TakeMarkers(node);
  Placed placed;
  Numbers moved_by;
  for (TypeId& child : node.children) {
    Placed inner = Place(Index(child), bottom, depth + 1);
    if (!inner.copy.type) return placed_[{recorded, bottom}] = inner;
    child = *inner.copy.type;
    moved_by.push_back(inner.moved_by);
    if (inner.copy.moved_levels > 0)
      placed.copy.moved_levels = std::max(placed.copy.moved_levels, inner.copy.moved_levels + 1);
  }
  const int64_t least = bottom ? kLeastAddressAtBottom : kLeastAddress;
  const auto is_address = [=](int64_t bytes) { return IsFar(bytes, least); };
  const bool is_listed = !CountsExtents(node.constructor) && !node.displacements.empty();
  if (const std::string_view rule = BrokenArgumentRule(node); !rule.empty())
    return placed_[{recorded, bottom}] = {{std::nullopt, std::string(rule)}};
  placed.moved_by = moved_by.empty() ? 0 : moved_by[0];
  if (is_listed && (placed.copy.moved_levels > 0 || std::ranges::any_of(node.displacements, is_address))) {
    placed.moved_by = Gather(node, moved_by);
    placed.copy.moved_levels = std::max(placed.copy.moved_levels, 1);
  } else if (!node.children.empty()) {
    // These too can be the distance between two objects, or an address.
    const int64_t room =
        (types_.ShapeOf(node.children[0]).true_bounds.Extent() / kPageBytes + 2) * kPageBytes;
    const bool has_distance =
        (node.constructor == Constructor::kHvector && IsFar(node.stride, kLeastAddress)) ||
        IsFar(node.extent, kLeastAddress);
    if (has_distance && room < kLeastAddressAtBottom * kPageBytes && node.count < 4 &&
        node.blocklength < INT32_MAX) {
      (node.constructor == Constructor::kHvector ? node.stride : node.extent) =
          room * std::max<int64_t>(node.blocklength, 1);
      placed.copy.moved_levels += 2;
    }
    if (node.constructor == Constructor::kResized && is_address(node.lb) && !IsFar(node.lb, kMaxMagnitude))
      node.lb += placed.moved_by;
  }
  placed.copy.type = Add(node);
  if (placed.copy.type && (lower || upper)) {
    const Bounds bounds = types_.ShapeOf(*placed.copy.type).bounds;
    const auto moved = [&](int64_t at) {
      return std::clamp(at, -kMaxMagnitude, kMaxMagnitude) + placed.moved_by;
    };
    const int64_t lb = lower ? moved(*lower) : bounds.lower, ub = upper ? moved(*upper) : bounds.upper;
    placed.copy.type = Add(
        {.constructor = Constructor::kResized, .lb = lb, .extent = ub - lb, .children = {*placed.copy.type}});
  }
  if (!placed.copy.type) placed.copy.problem = broken_rule_;
  return placed_[{recorded, bottom}] = placed;
}

Piece TypeCopier::Plain(const Piece& piece) {
  if (IsLeaf(piece.type)) return piece;
  if (!plain_.contains(piece.type)) {
    const Node node = types_.NodeOf(piece.type);
    const int64_t bytes = types_.ShapeOf(piece.type).bytes;
    std::vector<Piece> members;
    for (size_t i = 0; i < node.children.size() && bytes > 0; ++i) {
      const int64_t of_child = types_.ShapeOf(node.children[i]).bytes;
      const int64_t copies =
          node.constructor == Constructor::kStruct ? node.blocklengths[i] : bytes / of_child;
      if (copies == 0 || of_child == 0) continue;
      const Piece member = Plain({copies, node.children[i]});
      if (members.empty() || members.back().type != member.type) members.push_back({0, member.type});
      members.back().count += member.count;
    }
    Node record{.constructor = Constructor::kStruct};
    int64_t end = 0, alignment = 1;
    for (const Piece& member : members) {
      const Shape& shape = types_.ShapeOf(member.type);
      alignment = std::max<int64_t>(alignment, shape.possible_alignment);
      end = (end + shape.possible_alignment - 1) / shape.possible_alignment * shape.possible_alignment;
      record.blocklengths.push_back(member.count);
      record.displacements.push_back(end);
      record.children.push_back(member.type);
      end += member.count * shape.Extent();
    }
    std::optional<TypeId> type = members.size() > 1 ? Add(record) : std::nullopt;
    if (type)
      type = Add({.constructor = Constructor::kResized,
                  .extent = (end + alignment - 1) / alignment * alignment,
                  .children = {*type}});
    plain_[piece.type] = members.empty()       ? Piece{0, TypeId::kBYTE}
                         : members.size() == 1 ? members[0]
                                               : Piece{1, type.value_or(piece.type)};
  }
  const Piece& one = plain_[piece.type];
  return {one.count * piece.count, one.type};
}

}  // namespace mpifuzz
