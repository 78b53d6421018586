#include "src/model/literal_map.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace mpifuzz {
namespace {

constexpr int64_t kBudget = 100'000;

struct Entry {
  TypeId basic;
  int64_t at;

  bool operator==(const Entry&) const = default;
};

struct TypeMap {
  std::vector<Entry> entries;
  std::vector<int64_t> lb_markers, ub_markers;
  int64_t extent = 0;
};

Bounds TrueBounds(const TypeMap& map) {
  if (map.entries.empty()) return {};
  Bounds bounds{INT64_MAX, INT64_MIN};
  for (const Entry& entry : map.entries) {
    bounds = {std::min(bounds.lower, entry.at), std::max(bounds.upper, entry.at + LeafOf(entry.basic).bytes)};
  }
  return bounds;
}

Bounds BoundsOf(const TypeMap& map) {
  if (!map.lb_markers.empty()) return {std::ranges::min(map.lb_markers), std::ranges::max(map.ub_markers)};
  Bounds bounds = TrueBounds(map);
  for (const Entry& entry : map.entries) {
    while (bounds.Extent() % LeafOf(entry.basic).alignment != 0) ++bounds.upper;
  }
  return bounds;
}

bool Selects(const Node& array, size_t dimension, int64_t index) {
  if (array.constructor == Constructor::kSubarray) {
    return index >= array.starts[dimension] && index < array.starts[dimension] + array.subsizes[dimension];
  }
  int64_t coordinate = array.rank, processes = array.processes;
  for (size_t i = 0; i <= dimension; ++i) {
    coordinate %= processes;
    processes /= array.psizes[i];
  }
  coordinate /= processes;
  const int64_t psize = array.psizes[dimension], darg = array.dargs[dimension];
  switch (array.distribs[dimension]) {
    case kDistributeBlock:
      return index / (darg == kDefaultDarg ? (array.sizes[dimension] - 1) / psize + 1 : darg) == coordinate;
    case kDistributeCyclic:
      return index / (darg == kDefaultDarg ? 1 : darg) % psize == coordinate;
    default:
      return true;
  }
}

class Expansion {
 public:
  // Nothing if the map would be too long.
  std::optional<TypeMap> Of(const Node& node, const std::vector<const TypeMap*>& children) && {
    if (node.constructor == Constructor::kStruct) {
      for (size_t i = 0; i < children.size(); ++i) {
        Place(*children[i], node.displacements[i], node.blocklengths[i]);
      }
    } else {
      OfOneChild(node, *children[0]);
    }
    return budget_ < 0 ? std::nullopt : std::optional(std::move(map_));
  }

 private:
  void OfOneChild(const Node& node, const TypeMap& old) {
    const size_t blocks = node.displacements.size();
    switch (node.constructor) {
      case Constructor::kContiguous:
        return Place(old, 0, node.count);
      case Constructor::kVector:
      case Constructor::kHvector:
        for (int64_t i = 0; i < node.count && --budget_ >= 0; ++i) {
          const int64_t at = i * node.stride;
          Place(old, node.constructor == Constructor::kVector ? at * old.extent : at, node.blocklength);
        }
        return;
      case Constructor::kIndexedBlock:
        for (const int64_t at : node.displacements) Place(old, at * old.extent, node.blocklength);
        return;
      case Constructor::kHindexedBlock:
        for (const int64_t at : node.displacements) Place(old, at, node.blocklength);
        return;
      case Constructor::kIndexed:
        for (size_t i = 0; i < blocks; ++i)
          Place(old, node.displacements[i] * old.extent, node.blocklengths[i]);
        return;
      case Constructor::kHindexed:
        for (size_t i = 0; i < blocks; ++i) Place(old, node.displacements[i], node.blocklengths[i]);
        return;
      case Constructor::kResized:
        Place(old, 0, 1);
        return Mark(node.lb, node.lb + node.extent);
      case Constructor::kSubarray:
      case Constructor::kDarray:
        return OfArray(node, old);
      default:
        return Place(old, 0, 1);
    }
  }

  void OfArray(const Node& node, const TypeMap& old) {
    const size_t dimensions = node.sizes.size();
    int64_t cells = 1;
    for (const int64_t size : node.sizes) cells *= size;
    for (int64_t cell = 0; cell < cells && --budget_ >= 0; ++cell) {
      bool selected = true;
      int64_t rest = cell;
      for (size_t i = 0; i < dimensions; ++i) {
        const size_t dimension = node.order == kOrderFortran ? i : dimensions - 1 - i;
        selected = selected && Selects(node, dimension, rest % node.sizes[dimension]);
        rest /= node.sizes[dimension];
      }
      if (selected) Place(old, cell * old.extent, 1);
    }
    Mark(0, cells * old.extent);
  }

  void Place(const TypeMap& old, int64_t start, int64_t copies) {
    for (int64_t copy = 0; copy < copies && budget_ >= 0; ++copy) {
      const int64_t at = start + copy * old.extent;
      for (const Entry& entry : old.entries) map_.entries.push_back({entry.basic, entry.at + at});
      for (const int64_t marker : old.lb_markers) map_.lb_markers.push_back(marker + at);
      for (const int64_t marker : old.ub_markers) map_.ub_markers.push_back(marker + at);
      budget_ -= 1 + std::ssize(old.entries) + std::ssize(old.lb_markers);
    }
  }

  void Mark(int64_t lb, int64_t ub) {
    map_.lb_markers = {lb};
    map_.ub_markers = {ub};
  }

  TypeMap map_;
  int64_t budget_ = kBudget;
};

std::string Difference(const TypeTable& types, TypeId id, const TypeMap& map) {
  const Shape& shape = types.ShapeOf(id);
  int64_t bytes = 0;
  bool aligned = true;
  for (const Entry& entry : map.entries) {
    bytes += LeafOf(entry.basic).bytes;
    aligned = aligned && entry.at % LeafOf(entry.basic).alignment == 0;
  }
  if (shape.bytes != bytes || shape.elements != std::ssize(map.entries)) return "size";
  if (shape.true_bounds != TrueBounds(map)) return "true bounds";
  if (shape.aligned && !aligned) return "alignment";
  if ((shape.bounds_agreed || types.reading() == Reading::kStandard) && shape.bounds != BoundsOf(map)) {
    return "bounds";
  }
  std::vector<Entry> entries;
  for (const Run& run : types.RunsOf(id)) {
    for (int at = 0; at < run.bytes; at += LeafOf(run.Basic()).bytes) {
      entries.push_back({run.Basic(), run.offset_bytes + at});
    }
  }
  return entries == map.entries ? "" : "entries";
}

TypeMap MapOfLeaf(TypeId id) {
  const Leaf& leaf = LeafOf(id);
  if (!leaf.IsPair()) return {.entries = {{id, 0}}};
  return {.entries = {{leaf.first, 0}, {leaf.second, leaf.second_offset}}};
}

}  // namespace

std::string DifferenceFromLiteralMaps(const TypeTable& types) {
  std::vector<std::optional<TypeMap>> maps(types.end());
  for (int i = 0; i < types.end(); ++i) {
    const TypeId id{i}, original = types.Original(id);
    std::optional<TypeMap>& map = maps[i];
    if (IsLeaf(id)) {
      map = MapOfLeaf(id);
    } else if (original != id) {
      map = maps[Index(original)];
    } else {
      const Node& node = types.NodeOf(id);
      std::vector<const TypeMap*> children;
      for (const TypeId child : node.children) {
        if (const auto& known = maps[Index(child)]) children.push_back(&*known);
      }
      if (children.size() == node.children.size()) map = Expansion().Of(node, children);
    }
    if (!map) continue;
    if (const std::string what = Difference(types, id, *map); !what.empty()) {
      return what + " of type t" + std::to_string(i - kLeafCount);
    }
    // Equal to the literal extent, except where the case assumes another reading.
    map->extent = types.ShapeOf(id).Extent();
  }
  return "";
}

}  // namespace mpifuzz
