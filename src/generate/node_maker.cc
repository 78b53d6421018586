#include "src/generate/node_maker.h"

#include <algorithm>
#include <numeric>

#include "src/model/blocks.h"

namespace mpifuzz {
namespace {

constexpr int64_t kMaxListedBlocks = 600;

// Keeps the arithmetic on huge types from overflowing; TypeTable::Add refuses what is too large.
int64_t Clamped(__int128 value) {
  constexpr int64_t kLimit = kMaxMagnitude >> 10;
  return static_cast<int64_t>(std::clamp<__int128>(value, -kLimit, kLimit));
}

}  // namespace

// Gaps multiply from level to level, so they stop once a type is mostly air.
bool NodeMaker::Roomy(TypeId child) const {
  const Shape& shape = types_.ShapeOf(child);
  return huge_ || std::max(std::abs(shape.Extent()), shape.true_bounds.Extent()) <= 2 * shape.bytes + 32;
}

int64_t NodeMaker::Gap(TypeId child, bool in_extents) {
  // Libraries merge blocks that touch, and the sum of huge ones can overflow.
  if (choices_.OneIn(3) || (huge_ && choices_.OneIn(2))) return 0;
  if (huge_ && choices_.OneIn(4)) return choices_.NearIntegerLimit();
  if (in_extents) return Roomy(child) ? choices_.Of({1, 1, 2, 3}) : 0;
  return choices_.Between(1, Roomy(child) && choices_.OneIn(6) ? 40 : 8);
}

int64_t NodeMaker::Aligned(int64_t offset, TypeId child) {
  if (grain_ != 0) return offset + (grain_ - offset % grain_) % grain_;
  if (Awkward(Feature::kMisaligned, 2)) return offset;
  return offset + (-offset & (types_.ShapeOf(child).alignment - 1));
}

// The room that a block takes, from its displacement, in bytes or in extents of its type.
Bounds NodeMaker::Footprint(Copies copies, bool in_extents) {
  const Shape& shape = types_.ShapeOf(copies.type);
  if (copies.count == 0) return {};
  const int64_t extent = std::abs(shape.Extent()), width = Clamped(shape.true_bounds.Extent());
  if (in_extents)
    return {0, copies.count - 1 + (width <= extent || extent == 0 ? 1 : (width + extent - 1) / extent)};
  const int64_t reach = Clamped(static_cast<__int128>(copies.count - 1) * extent);
  const int64_t lower = Clamped(shape.true_bounds.lower) - (shape.Extent() < 0 ? reach : 0);
  // Libraries judge whether blocks touch by their data, by their extents or by their sizes.
  const int64_t bytes = Clamped(static_cast<__int128>(copies.count) * shape.bytes);
  if (may_overlap_ && bytes != reach + width && choices_.OneIn(2)) return {lower, lower + bytes};
  return {lower, lower + reach + (extent > width && choices_.OneIn(2) ? Clamped(extent) : width)};
}

Node NodeMaker::Holding(Constructor constructor, Copies copies) {
  Node node{.constructor = constructor, .large = Awkward(Feature::kLargeCount, 2), .children = {copies.type}};
  if (IsStrided(node)) return Strided(std::move(node), copies);
  if (IsListed(node)) return Listed(std::move(node), copies);
  if (constructor == Constructor::kSubarray) return Subarray(std::move(node), copies);
  if (constructor == Constructor::kDarray) return Darray(std::move(node), copies);
  node.count = copies.count;
  return node;
}

Node NodeMaker::Strided(Node node, Copies copies) {
  if (copies.count == 0) {
    (choices_.OneIn(2) ? node.count : node.blocklength) = choices_.Below(4);
  } else {
    node.count = choices_.OneIn(4) ? copies.count : choices_.DivisorOf(copies.count);
    node.blocklength = copies.count / node.count;
  }
  const bool in_extents = CountsExtents(node.constructor);
  const int64_t width = Footprint({copies.type, node.blocklength}, in_extents).Extent();
  const bool any_stride_will_do = may_overlap_ || node.count <= 1;
  if (any_stride_will_do && choices_.OneIn(3)) {
    node.stride = choices_.Of<int64_t>({0, 0, 1, choices_.Between(0, width)});
  } else {
    node.stride = width + Gap(copies.type, in_extents);
  }
  if (!in_extents) node.stride = Aligned(node.stride, copies.type);
  if (Awkward(Feature::kNegative, 3)) node.stride = -node.stride;
  return node;
}

Numbers NodeMaker::Partition(int64_t total) {
  // As a panel of a matrix with its pivots: a library may take the list for a vector, and miss its end.
  if (total > 4 && choices_.OneIn(12)) {
    const int64_t alike =
        choices_.Between(3, std::min<int64_t>(total - 1, choices_.OneIn(4) ? kMaxListedBlocks : 6));
    Numbers parts(alike, choices_.Between(1, (total - 1) / alike));
    parts.push_back(total - alike * parts[0]);
    return parts;
  }
  const int64_t wanted = choices_.OneIn(24) ? choices_.Between(6, kMaxListedBlocks) : choices_.Between(1, 5);
  const bool even = choices_.OneIn(4);
  Numbers parts;
  parts.reserve(std::min(wanted, total) + 2);
  for (int64_t left = std::min(wanted, total); left > 0; --left) {
    if (Awkward(Feature::kEmpty, 6)) parts.push_back(0);
    const int64_t share = total / left;
    parts.push_back(even || left == 1 ? share
                                      : choices_.Between(1, std::min(2 * share - 1, total - left + 1)));
    total -= parts.back();
  }
  while (parts.empty() ? choices_.OneIn(2) : Awkward(Feature::kEmpty, 6)) parts.push_back(0);
  return parts;
}

Node NodeMaker::Listed(Node node, Copies copies) {
  size_t blocks = 0;
  if (node.constructor >= Constructor::kIndexed) {
    node.blocklengths = Partition(copies.count);
    blocks = node.blocklengths.size();
  } else if (copies.count == 0) {
    blocks = choices_.Below(3);
    node.blocklength = blocks == 0 ? choices_.Below(3) : 0;
  } else {
    int64_t divisor = choices_.DivisorOf(copies.count);
    if (divisor > (choices_.OneIn(8) ? kMaxListedBlocks : 12))
      divisor = std::gcd(divisor, choices_.Of({4, 6, 10}));
    blocks = divisor;
    node.blocklength = copies.count / divisor;
  }
  node.displacements.resize(blocks);
  Place(node);
  return node;
}

Node NodeMaker::StructOf(std::span<const Copies> members) {
  Node node{.constructor = Constructor::kStruct, .large = Awkward(Feature::kLargeCount, 2)};
  node.children.reserve(members.size());
  node.blocklengths.reserve(members.size());
  for (const Copies& member : members) {
    node.children.push_back(member.type);
    node.blocklengths.push_back(member.count);
  }
  node.displacements.resize(members.size());
  Place(node);
  return node;
}

std::vector<int> NodeMaker::OrderOf(int64_t blocks) {
  std::vector<int> order(blocks);
  std::iota(order.begin(), order.end(), 0);
  if (grain_ != 0) return order;
  if (choices_.OneIn(8)) {
    std::ranges::reverse(order);
  } else if (choices_.OneIn(4)) {
    for (int64_t i = blocks - 1; i > 0; --i) std::swap(order[i], order[choices_.Between(0, i)]);
  } else if (blocks > 3 && choices_.OneIn(4)) {
    // The last is in another object, which lies before the rest.
    std::rotate(order.begin(), order.end() - 1, order.end());
  }
  return order;
}

void NodeMaker::Place(Node& node) {
  const auto blocks = std::ssize(node.displacements);
  if (blocks == 0) return;
  const std::vector<int> order = OrderOf(blocks);
  const bool in_extents = CountsExtents(node.constructor);
  // Blocks that all touch, or are evenly spaced, are what libraries turn into simpler types.
  const int64_t fixed_gap = choices_.OneIn(3) ? Gap(node.children[0], in_extents) : -1;
  int64_t cursor = choices_.OneIn(3) ? Gap(node.children[0], in_extents) : 0;
  for (const int i : order) {
    const Copies block{ChildAt(node, i), BlocklengthAt(node, i)};
    const Bounds room = Footprint(block, in_extents);
    if (may_overlap_ && choices_.OneIn(4)) cursor = choices_.Between(0, std::max<int64_t>(cursor, 0));
    const int64_t at = in_extents ? cursor : Aligned(cursor - room.lower, block.type);
    node.displacements[i] = at;
    cursor = Clamped(at + room.upper + (fixed_gap >= 0 ? fixed_gap : Gap(block.type, in_extents)));
  }
  if (!Awkward(Feature::kNegative, 3)) return;
  int64_t shift = choices_.Between(1, std::max<int64_t>(cursor, 1));
  for (const TypeId child : node.children) shift = in_extents ? shift : Aligned(shift, child);
  for (int64_t& at : node.displacements) at -= shift;
}

Numbers NodeMaker::Factors(int64_t product) {
  Numbers factors(choices_.OneIn(20) ? choices_.Between(4, 7) : choices_.Of({1, 2, 2, 3}));
  for (int64_t& factor : factors) {
    factor = product == 0 ? choices_.Between(1, 3) : choices_.DivisorOf(product);
    product /= factor;
  }
  factors[choices_.Below(std::ssize(factors))] *= product;
  return factors;
}

Node NodeMaker::Subarray(Node node, Copies copies) {
  node.order = choices_.Of({kOrderC, kOrderFortran});
  node.sizes = node.subsizes = Factors(copies.count);
  node.starts.resize(node.sizes.size());
  int padded = 0;
  for (size_t i = 0; i < node.sizes.size(); ++i) {
    const int64_t spare = padded < 2 ? Gap(copies.type, true) : 0;
    padded += spare > 0;
    node.sizes[i] += spare;
    node.starts[i] = choices_.Between(0, spare);
  }
  return node;
}

// Works backwards, from the share that this rank must get to a global size that gives it.
void NodeMaker::AddDistributedAxis(Node& node, int64_t selected, bool roomy) {
  auto distribution = choices_.Of(
      {kDistributeNone, kDistributeBlock, kDistributeBlock, kDistributeCyclic, kDistributeCyclic});
  int64_t psize = roomy && distribution != kDistributeNone ? choices_.Of({1, 2, 2, 3, 4}) : 1;
  int64_t coordinate = choices_.Below(psize), darg = choices_.Of({1, 1, 2, 2, 3, 5}), gsize = selected;
  if (selected == 0) {
    distribution = choices_.Of({kDistributeBlock, kDistributeCyclic});
    psize = choices_.Between(2, 4);
    coordinate = choices_.Between(1, psize - 1);
    gsize = choices_.Between(1, coordinate * darg);
  } else if (distribution == kDistributeBlock) {
    darg = selected + (choices_.OneIn(3) ? choices_.Between(1, 2) : 0);
    gsize = coordinate * darg + selected;
    if (darg == selected) gsize = choices_.OneIn(2) ? psize * darg : choices_.Between(gsize, psize * darg);
  } else if (distribution == kDistributeCyclic) {
    gsize = coordinate * darg + (selected - 1) / darg * darg * psize + (selected - 1) % darg + 1;
    if (selected % darg == 0) gsize += choices_.Between(0, (psize - 1) * darg);
  }
  const int64_t default_darg = distribution == kDistributeBlock ? (gsize + psize - 1) / psize : 1;
  const bool is_default = (distribution == kDistributeNone || darg == default_darg) && !choices_.OneIn(4);
  node.sizes.push_back(gsize);
  node.distribs.push_back(distribution);
  node.dargs.push_back(is_default ? kDefaultDarg : darg);
  node.psizes.push_back(psize);
  node.processes *= psize;
  node.rank = node.rank * psize + coordinate;
}

Node NodeMaker::Darray(Node node, Copies copies) {
  node.order = choices_.Of({kOrderC, kOrderFortran});
  node.processes = 1;
  for (const int64_t selected : Factors(copies.count)) {
    AddDistributedAxis(node, selected, Roomy(copies.type) && node.processes < 4);
  }
  return node;
}

Node NodeMaker::Resized(TypeId child) {
  const Shape& shape = types_.ShapeOf(child);
  Node node{
      .constructor = Constructor::kResized, .large = Awkward(Feature::kLargeCount, 2), .children = {child}};
  const int64_t width = Clamped(shape.true_bounds.Extent());
  const int64_t before = choices_.OneIn(4) ? Aligned(Gap(child, false), child) : 0;
  node.lb = choices_.OneIn(2) ? 0 : shape.true_bounds.lower + choices_.Of({-before, before});
  if (node.lb < 0 && !swarm_.Has(Feature::kNegative)) node.lb = 0;
  const bool shrinks = may_overlap_ && choices_.OneIn(3);
  node.extent = Aligned(
      shrinks ? choices_.Of<int64_t>({0, 1, choices_.Between(0, width)}) : width + Gap(child, false), child);
  if (Awkward(Feature::kNegative, 3)) node.extent = -node.extent;
  return node;
}

}  // namespace mpifuzz
