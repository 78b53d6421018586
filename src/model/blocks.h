// Where a constructor places the copies of its children.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "src/model/node.h"

namespace mpifuzz {

// `copies` of `child`, one extent apart, the first at `offset_bytes`.
struct Block {
  int64_t offset_bytes;
  int64_t copies;
  TypeId child;
};

// The indices that a subarray or darray selects in one dimension: runs of `run` indices, `period` apart,
// from `first` up to `end`.
struct Axis {
  int64_t size, first, run, period, end;

  int64_t Selected() const;
  int64_t Last() const;  // Needs Selected() > 0.
};

// Slowest dimension first.
std::vector<Axis> AxesOf(const Node& array);

inline bool IsStrided(const Node& node) {
  return node.constructor == Constructor::kVector || node.constructor == Constructor::kHvector;
}

inline bool IsListed(const Node& node) {
  return node.constructor >= Constructor::kIndexedBlock && node.constructor <= Constructor::kStruct;
}

// For a node that IsListed.
inline int64_t BlocklengthAt(const Node& node, size_t i) {
  return node.constructor < Constructor::kIndexed ? node.blocklength : node.blocklengths[i];
}
inline TypeId ChildAt(const Node& node, size_t i) {
  return node.children[node.constructor == Constructor::kStruct ? i : 0];
}

namespace internal {
template <class Visit>
void VisitAxes(std::span<const Axis> axes, int64_t outer_index, int64_t extent_bytes, TypeId child,
               Visit& visit) {
  const Axis& axis = axes.front();
  for (int64_t start = axis.first; start < axis.end; start += axis.period) {
    const int64_t run = std::min(axis.run, axis.end - start), index = outer_index * axis.size + start;
    if (axes.size() == 1) {
      visit(Block{index * extent_bytes, run, child});
      continue;
    }
    for (int64_t i = 0; i < run; ++i) VisitAxes(axes.subspan(1), index + i, extent_bytes, child, visit);
  }
}
}  // namespace internal

// Visits the blocks in type-map order. `extent_bytes` is that of the first child. Not for kPart.
template <class Visit>
void ForEachBlock(const Node& node, int64_t extent_bytes, Visit visit) {
  const int64_t unit = CountsExtents(node.constructor) ? extent_bytes : 1;
  if (IsStrided(node)) {
    for (int64_t i = 0; i < node.count; ++i) {
      visit(Block{i * node.stride * unit, node.blocklength, node.children[0]});
    }
  } else if (IsListed(node)) {
    for (size_t i = 0; i < node.displacements.size(); ++i) {
      visit(Block{node.displacements[i] * unit, BlocklengthAt(node, i), ChildAt(node, i)});
    }
  } else if (IsArray(node.constructor)) {
    internal::VisitAxes(AxesOf(node), 0, extent_bytes, node.children[0], visit);
  } else {
    visit(Block{0, node.constructor == Constructor::kContiguous ? node.count : 1, node.children[0]});
  }
}

}  // namespace mpifuzz
