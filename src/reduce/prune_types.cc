// Edits that take levels, blocks and dimensions out of a tree.
#include <algorithm>
#include <numeric>

#include "src/model/blocks.h"
#include "src/reduce/reducers.h"

namespace mpifuzz {
namespace {

void EraseEntries(Node& node, size_t first, size_t end) {
  const auto erase = [=](auto& list) { list.erase(list.begin() + first, list.begin() + end); };
  for (const Parameter& parameter : InfoOf(node.constructor).parameters) {
    if (parameter.IsList()) erase(node.*parameter.list);
  }
  if (node.constructor == Constructor::kStruct) erase(node.children);
}

bool DropEntries(TypeId id, const Node& node, const Offer& offer) {
  const size_t entries = IsArray(node.constructor) ? node.sizes.size() : node.displacements.size();
  for (size_t length = (entries + 1) / 2; length > 0; length /= 2) {
    for (size_t first = 0; first < entries; first += length) {
      const size_t end = std::min(first + length, entries);
      if (offer([&](Draft& d) {
            Node& edited = d.NodeOf(id);
            EraseEntries(edited, first, end);
            if (node.constructor != Constructor::kDarray) return;
            const auto product = [&](size_t from, size_t to) {
              return std::accumulate(node.psizes.begin() + from, node.psizes.begin() + to, int64_t{1},
                                     std::multiplies());
            };
            const int64_t after = product(end, entries), dropped = product(first, end);
            edited.processes /= dropped;
            edited.rank = node.rank / (after * dropped) * after + node.rank % after;
          })) {
        return true;
      }
    }
  }
  return false;
}

// Stands in for a subtree with something flat that has the same size or the same extent.
bool Flatten(const Case& c, TypeId id, const Offer& offer) {
  const Shape& shape = c.types.ShapeOf(id);
  TypeId leaf = id;
  while (!IsLeaf(leaf) && !c.types.NodeOf(leaf).children.empty()) leaf = c.types.NodeOf(leaf).children[0];
  if (!IsLeaf(leaf)) leaf = TypeId::kCHAR;
  if (offer([&](Draft& d) { d.Replace(id, leaf); })) return true;
  const Node row{.count = shape.bytes / c.types.ShapeOf(leaf).bytes, .children = {leaf}};
  if (offer([&](Draft& d) { d.NodeOf(id) = row; })) return true;
  return offer([&](Draft& d) {
    const TypeId inner = row.count == 1 ? leaf : d.Add(row);
    d.NodeOf(id) = {.constructor = Constructor::kResized,
                    .lb = shape.bounds.lower,
                    .extent = shape.Extent(),
                    .children = {inner}};
  });
}

// Moves the repetition of a type's child into the counts of those who use the type.
void Unwrap(Draft& draft, TypeId id, TypeId child, int64_t copies) {
  for (Step& step : draft.steps)
    ForEachPiece(step, [&](Piece& piece) { piece.count *= piece.type == id ? copies : 1; });
  for (Node& parent : draft.nodes) {
    for (size_t i = 0; i < parent.blocklengths.size(); ++i)
      parent.blocklengths[i] *= ChildAt(parent, i) == id ? copies : 1;
    if (parent.children.size() != 1 || parent.children[0] != id) continue;
    (parent.constructor == Constructor::kContiguous ? parent.count : parent.blocklength) *= copies;
  }
  draft.Replace(id, child);
}

bool Hoist(const Case& c, TypeId id, const Offer& offer) {
  const Node& node = c.types.NodeOf(id);
  if (node.constructor == Constructor::kPart)
    return offer([&](Draft& d) { d.Replace(id, c.types.Original(id)); });
  for (size_t i = 0; i < std::min<size_t>(node.children.size(), 8); ++i) {
    const TypeId child = node.children[i];
    if (offer([&](Draft& d) { d.Replace(id, child); })) return true;
    const int64_t unit = c.types.ShapeOf(child).bytes,
                  copies = unit == 0 ? 0 : c.types.ShapeOf(id).bytes / unit;
    if (copies > 1 && copies < (1 << 20) && c.types.ShapeOf(id).bytes < (1 << 26) &&
        offer([&](Draft& d) { Unwrap(d, id, child, copies); }))
      return true;
    // A shared child may be needed in one place only.
    if (IsLeaf(child) || c.types.NodeOf(child).children.empty()) continue;
    if (offer([&](Draft& d) { d.NodeOf(id).children[i] = c.types.NodeOf(child).children[0]; })) return true;
  }
  return false;
}

}  // namespace

bool PruneTypes(const Case& c, const Offer& offer) {
  for (int i = c.types.end() - 1; i >= kLeafCount; --i) {
    const TypeId id{i};
    if (Hoist(c, id, offer) || Flatten(c, id, offer) || DropEntries(id, c.types.NodeOf(id), offer))
      return true;
  }
  return false;
}

}  // namespace mpifuzz
