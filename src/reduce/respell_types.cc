// Edits that say the same layout, or nearly, with another constructor.
#include <algorithm>
#include <optional>

#include "src/model/blocks.h"
#include "src/reduce/reducers.h"

namespace mpifuzz {
namespace {

constexpr int64_t kMaxBlocks = 64;

// Nothing if they are too many.
std::optional<std::vector<Block>> BlocksOf(const TypeTable& types, const Node& node) {
  if (node.children.empty()) return std::nullopt;
  int64_t bound = IsStrided(node) ? node.count : std::ssize(node.displacements);
  if (IsArray(node.constructor)) {
    bound = 1;
    for (const Axis& axis : AxesOf(node)) bound *= std::max<int64_t>(axis.Selected(), 1);
  }
  if (bound > kMaxBlocks) return std::nullopt;
  std::vector<Block> blocks;
  ForEachBlock(node, types.ShapeOf(node.children[0]).Extent(),
               [&](const Block& block) { blocks.push_back(block); });
  return blocks;
}

std::optional<Node> FromBlocks(const TypeTable& types, const std::vector<Block>& blocks, TypeId child,
                               Constructor constructor) {
  Node node{.constructor = constructor, .children = {child}};
  const int64_t unit = CountsExtents(constructor) ? types.ShapeOf(child).Extent() : 1;
  if (unit == 0) return std::nullopt;
  if (IsStrided(node)) {
    node.count = std::ssize(blocks);
    node.stride = blocks.size() > 1 ? (blocks[1].offset_bytes - blocks[0].offset_bytes) / unit : 1;
  }
  if (constructor == Constructor::kStruct) node.children.clear();
  for (const Block& block : blocks) {
    if (constructor == Constructor::kContiguous) {
      node.count = std::min(node.count + block.copies, kMaxMagnitude);
    } else if (constructor < Constructor::kIndexed) {
      node.blocklength = blocks[0].copies;
    } else {
      node.blocklengths.push_back(block.copies);
    }
    if (IsListed(node)) node.displacements.push_back(block.offset_bytes / unit);
    if (constructor == Constructor::kStruct) node.children.push_back(block.child);
  }
  return node;
}

Node AsSubarray(const Node& darray) {
  Node node{.constructor = Constructor::kSubarray, .children = darray.children};
  for (const Axis& axis : AxesOf(darray)) {
    node.sizes.push_back(axis.size);
    node.subsizes.push_back(axis.Selected());
    node.starts.push_back(std::min(axis.first, axis.size - axis.Selected()));
  }
  return node;
}

bool RespellArray(TypeId id, const Node& node, const Offer& offer) {
  if (offer([&](Draft& d) {
        Node& edited = d.NodeOf(id);
        edited.order = node.order == kOrderC ? kOrderFortran : kOrderC;
        for (Numbers* list : {&edited.sizes, &edited.subsizes, &edited.starts, &edited.distribs,
                              &edited.dargs, &edited.psizes}) {
          std::ranges::reverse(*list);
        }
      })) {
    return true;
  }
  if (node.constructor != Constructor::kDarray) return false;
  if (offer([&](Draft& d) { d.NodeOf(id) = AsSubarray(node); })) return true;
  for (size_t i = 0; i < node.psizes.size(); ++i) {
    for (int64_t psize = 1; psize < std::min<int64_t>(node.psizes[i], 3); ++psize) {
      if (offer([&](Draft& d) {
            Node& edited = d.NodeOf(id);
            edited.processes = node.processes / node.psizes[i] * psize;
            edited.psizes[i] = psize;
            edited.rank = std::min(node.rank, edited.processes - 1);
            if (node.distribs[i] == kDistributeBlock) edited.dargs[i] = kDefaultDarg;
          })) {
        return true;
      }
    }
  }
  return false;
}

// Moves all blocks at once, which changing one number at a time cannot do without an overlap on the way.
bool LineUp(const TypeTable& types, TypeId id, const Node& node, const Offer& offer) {
  if (types.ShapeOf(id).bytes > (1 << 26) || types.ShapeOf(id).true_bounds.Extent() > (1 << 28)) return false;
  for (const int64_t gap : {0, 1}) {
    Numbers displacements;
    int64_t end = 0;
    for (size_t i = 0; i < node.displacements.size(); ++i) {
      const Shape& child = types.ShapeOf(ChildAt(node, i));
      const bool in_extents = CountsExtents(node.constructor);
      const Bounds room =
          in_extents ? Bounds{0, BlocklengthAt(node, i)} : SpanOfCopies(child, BlocklengthAt(node, i));
      const int64_t at = end - room.lower;
      displacements.push_back(in_extents ? at : at + (-at & (child.alignment - 1)));
      end = displacements.back() + room.upper + gap;
    }
    if (offer([&](Draft& d) { d.NodeOf(id).displacements = displacements; })) return true;
  }
  return false;
}

bool Respell(const Case& c, TypeId id, const Offer& offer) {
  const Node& node = c.types.NodeOf(id);
  if (node.large && offer([&](Draft& d) { d.NodeOf(id).large = false; })) return true;
  if (node.constructor == Constructor::kPart) return false;
  if (IsListed(node) && LineUp(c.types, id, node, offer)) return true;
  if (IsArray(node.constructor) && RespellArray(id, node, offer)) return true;
  const std::optional<std::vector<Block>> blocks = BlocksOf(c.types, node);
  const Bounds bounds = c.types.ShapeOf(id).bounds;
  for (int i = 0; blocks && i <= static_cast<int>(Constructor::kStruct); ++i) {
    const auto constructor = static_cast<Constructor>(i);
    std::optional<Node> other = FromBlocks(c.types, *blocks, node.children[0], constructor);
    if (constructor == node.constructor || !other) continue;
    other->large = node.large;
    if (offer([&](Draft& d) { d.NodeOf(id) = *other; })) return true;
    if (IsArray(node.constructor) && offer([&](Draft& d) {
          const TypeId inner = d.Add(*other);
          d.NodeOf(id) = {
              .constructor = Constructor::kResized, .extent = bounds.Extent(), .children = {inner}};
        })) {
      return true;
    }
  }
  return node.children.empty() && offer([&](Draft& d) { d.NodeOf(id) = {.children = {TypeId::kCHAR}}; });
}

}  // namespace

bool RespellTypes(const Case& c, const Offer& offer) {
  for (int i = c.types.end() - 1; i >= kLeafCount; --i) {
    if (Respell(c, TypeId{i}, offer)) return true;
  }
  return false;
}

}  // namespace mpifuzz
