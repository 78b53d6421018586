// Edits that put one leaf in the place of another.
#include "src/case/capabilities.h"
#include "src/reduce/reducers.h"

namespace mpifuzz {
namespace {

// Keeps byte offsets in proportion to the leaf.
void Rescale(Draft& draft, int64_t from_bytes, int64_t to_bytes) {
  const auto rescale = [=](int64_t& value) {
    if (std::abs(value) < (kMaxMagnitude >> 8))
      value = (value + (value < 0 ? 1 - from_bytes : from_bytes - 1)) / from_bytes * to_bytes;
  };
  for (Node& node : draft.nodes) {
    for (const Parameter& parameter : InfoOf(node.constructor).parameters) {
      if (parameter.width != Width::kAddress) continue;
      for (int64_t& value : parameter.ValuesIn(node)) rescale(value);
    }
  }
}

Node Spelled(const Leaf& leaf) {
  if (!leaf.IsPair()) return {.count = leaf.bytes, .children = {TypeId::kCHAR}};
  return {.constructor = Constructor::kStruct,
          .blocklengths = {1, 1},
          .displacements = {0, leaf.second_offset},
          .children = {leaf.first, leaf.second}};
}

// A leaf of another special family would be another bug, not the same one made simpler.
bool MayStandIn(TypeId other, TypeId leaf) {
  const Leaf& original = LeafOf(leaf);
  if (other == leaf) return false;
  if (other <= TypeId::kLONG_LONG || (original.IsPair() && other == original.first)) return true;
  if (original.IsComplex() && (other == TypeId::kC_FLOAT_COMPLEX || other == TypeId::kC_DOUBLE_COMPLEX))
    return true;
  return LeafOf(other).family == original.family &&
         (!original.IsPair() || LeafOf(other).values == Values::kAny);
}

}  // namespace

bool ChangeLeaves(const Case& c, const Offer& offer) {
  const std::vector<bool> used = UsedTypes(c);
  for (int i = kLeafCount - 1; i >= 0; --i) {
    const TypeId leaf{i};
    // Libraries build these as derived types, and they may fail as any derived type does.
    const bool composite = LeafOf(leaf).f90 != F90Kind::kNone || LeafOf(leaf).IsPair();
    if (used[i] && composite && offer([&](Draft& d) { d.Replace(leaf, d.Add(Spelled(LeafOf(leaf)))); }))
      return true;
    for (int j = 0; used[i] && j < kLeafCount; ++j) {
      const TypeId other{j};
      if (!MayStandIn(other, leaf)) continue;
      const int from_bytes = LeafOf(leaf).extent_bytes, to_bytes = LeafOf(other).extent_bytes;
      if (from_bytes != to_bytes && offer([&](Draft& d) {
            d.Replace(leaf, other);
            Rescale(d, from_bytes, to_bytes);
          })) {
        return true;
      }
      if (offer([&](Draft& d) { d.Replace(leaf, other); })) return true;
    }
  }
  return false;
}

}  // namespace mpifuzz
