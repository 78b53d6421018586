#include "src/generate/view_maker.h"

#include "src/case/file_rules.h"

namespace mpifuzz {
namespace {

constexpr int64_t kLargestTile = 256 << 10;

}  // namespace

ViewMaker::ViewMaker(Swarm swarm, Choices& choices, TypeTable& types)
    : swarm_(std::move(swarm)), choices_(choices), types_(types) {
  for (const Feature feature : {Feature::kNegative, Feature::kMisaligned})
    swarm_.features.Set(feature, false);
  std::erase(swarm_.constructors, Constructor::kPart);
  std::erase_if(swarm_.leaves, [&](TypeId leaf) { return !BrokenEtypeRule(types, leaf).empty(); });
  if (swarm_.leaves.empty()) swarm_.leaves = {TypeId::kINT};
  etype_ = DrawEtype();
}

TypeId ViewMaker::Add(Node node, TypeId otherwise) {
  const TypeTable::Added added = types_.Add(std::move(node));
  return added ? added.id : otherwise;
}

TypeId ViewMaker::Tile(TypeId type, int64_t lb, int64_t extent) {
  return Add({.constructor = Constructor::kResized, .lb = lb, .extent = extent, .children = {type}}, type);
}

bool ViewMaker::IsFiletype(TypeId type) const {
  return ExtentOf(type) <= kLargestTile && BrokenFiletypeRule(types_, type, etype_).empty();
}

TypeId ViewMaker::DrawEtype() {
  const TypeId leaf = choices_.From(swarm_.leaves);
  if (choices_.OneIn(5) && swarm_.has.leaves[Index(TypeId::kBYTE)]) return TypeId::kBYTE;
  if (!choices_.OneIn(4)) return leaf;
  const int64_t grain = types_.ShapeOf(leaf).alignment;
  const std::array members = {Copies{leaf, choices_.Between(1, 2)}, Copies{choices_.From(swarm_.leaves), 1}};
  TypeId type = swarm_.Awkward(Feature::kMixed, 2, choices_)
                    ? Add(NodeMaker(swarm_, choices_, types_, false, false, 8).StructOf(members), leaf)
                    : Level(leaf, choices_.Between(1, 4), grain);
  if (!BrokenEtypeRule(types_, type).empty()) type = Tile(type, 0, types_.ShapeOf(type).true_bounds.upper);
  return BrokenEtypeRule(types_, type).empty() ? type : leaf;
}

TypeId ViewMaker::Level(TypeId inner, int64_t copies, int64_t grain) {
  if (swarm_.constructors.empty()) return inner;
  NodeMaker nodes(swarm_, choices_, types_, false, false, grain);
  const Constructor constructor = choices_.From(swarm_.constructors);
  if (constructor == Constructor::kDup) return Add({.constructor = constructor, .children = {inner}}, inner);
  if (constructor == Constructor::kResized) return Add(nodes.Resized(inner), inner);
  if (constructor != Constructor::kStruct) return Add(nodes.Holding(constructor, {inner, copies}), inner);
  std::vector<Copies> members;
  for (const int64_t part : nodes.Partition(copies)) {
    const bool branches = inner != etype_ && etype_ != TypeId{} && choices_.OneIn(3);
    members.push_back({branches ? etype_ : inner, part});
  }
  return Add(nodes.StructOf(members), inner);
}

TypeId ViewMaker::Nested() {
  const int64_t grain = ExtentOf(etype_);
  TypeId type = etype_;
  for (int64_t levels = choices_.Between(1, swarm_.max_depth + 1); levels > 0; --levels) {
    const int64_t room = std::max<int64_t>(swarm_.mean_payload_bytes / types_.ShapeOf(type).bytes, 4);
    TypeId outer =
        Level(type, choices_.Between(1, choices_.OneIn(3) ? room : std::min<int64_t>(room, 8)), grain);
    const int64_t end = types_.ShapeOf(outer).true_bounds.upper;
    // Libraries may differ on its extent, and most types have no hole at their end.
    if (!IsFiletype(outer) || choices_.OneIn(6))
      outer = Tile(outer, 0, ((end + grain - 1) / grain + choices_.Of({0, 1, 3})) * grain);
    if (types_.ShapeOf(outer).bytes > 0 && IsFiletype(outer)) type = outer;
  }
  return type;
}

// One filetype, with a hole that has room for the other members' copies.
Views ViewMaker::Staggered(int members) {
  const TypeId own = choices_.OneIn(4) ? etype_ : Nested();
  const Bounds bounds = types_.ShapeOf(own).bounds;
  const int64_t lower = choices_.OneIn(2) ? bounds.lower : 0;
  Views views{{Tile(own, lower, (members + choices_.Below(2)) * bounds.upper)}};
  for (int member = 0; member < members; ++member) views.displacements.push_back(member * bounds.upper);
  if (choices_.OneIn(4)) std::ranges::reverse(views.displacements);
  return views;
}

Views ViewMaker::Distributed(int members) {
  Node node{.constructor = Constructor::kDarray,
            .order = choices_.Of({kOrderC, kOrderFortran}),
            .processes = members,
            .children = {choices_.OneIn(5) ? Nested() : etype_}};
  for (int64_t dims = choices_.Between(1, 3), left = members; dims > 0; --dims) {
    const int64_t psize = dims == 1 ? left : choices_.DivisorOf(left),
                  size = choices_.Between(1, choices_.Of({4, 9, 20}));
    const auto distribution = psize == 1 && choices_.OneIn(2)
                                  ? kDistributeNone
                                  : choices_.Of({kDistributeBlock, kDistributeCyclic});
    const int64_t least_darg = distribution == kDistributeBlock ? (size + psize - 1) / psize : 1;
    node.sizes.push_back(size);
    node.psizes.push_back(psize);
    node.distribs.push_back(distribution);
    node.dargs.push_back(
        distribution == kDistributeNone || choices_.OneIn(2) ? kDefaultDarg : least_darg + choices_.Below(3));
    left /= psize;
  }
  Views views;
  for (; node.rank < members; ++node.rank) views.filetypes.push_back(Add(node, etype_));
  return views;
}

// One dimension of an array is cut into pieces of any size, and the others may have a margin.
Views ViewMaker::Slabs(int members) {
  Node node{.constructor = Constructor::kSubarray,
            .order = choices_.Of({kOrderC, kOrderFortran}),
            .children = {choices_.OneIn(5) ? Nested() : etype_}};
  for (int64_t dims = choices_.Between(1, 3); dims > 0; --dims) {
    node.subsizes.push_back(choices_.Between(1, choices_.Of({3, 8})));
    node.starts.push_back(choices_.Of({0, 0, 1}));
    node.sizes.push_back(node.starts.back() + node.subsizes.back() + choices_.Of({0, 0, 1}));
  }
  const int64_t cut = choices_.Below(std::ssize(node.sizes));
  Numbers ends = {0};
  while (std::ssize(ends) <= members)
    ends.push_back(ends.back() + (swarm_.Awkward(Feature::kEmpty, 4, choices_) ? 0 : choices_.Between(1, 5)));
  node.sizes[cut] = std::max<int64_t>(ends.back(), 1);
  Views views;
  for (int member = 0; member < members; ++member) {
    node.starts[cut] = ends[member];
    node.subsizes[cut] = ends[member + 1] - ends[member];
    views.filetypes.push_back(Add(node.subsizes[cut] > 0 ? node : Node{.children = {etype_}}, etype_));
  }
  return views;
}

// Runs of any length go to any member, or to none, as those of a mesh without structure do.
Views ViewMaker::Dealt(int members) {
  const TypeId cell = choices_.OneIn(5) ? Nested() : etype_;
  const Bounds bounds = types_.ShapeOf(cell).bounds;
  const auto constructor = choices_.Of({Constructor::kIndexed, Constructor::kHindexed, Constructor::kStruct});
  std::vector<Node> nodes(members + 1, {.constructor = constructor});
  const int64_t longest = std::max<int64_t>(swarm_.mean_payload_bytes / bounds.Extent() / 8, 4);
  int64_t cells = 0;
  for (int64_t runs = choices_.Between(1, choices_.Of({3, 6, 30}) * members); runs > 0; --runs) {
    Node& node = nodes[choices_.Below(members + 1)];
    node.displacements.push_back(CountsExtents(constructor) ? cells : cells * bounds.Extent());
    node.blocklengths.push_back(swarm_.Awkward(Feature::kEmpty, 5, choices_) ? 0
                                                                             : choices_.Between(1, longest));
    cells += node.blocklengths.back();
  }
  Views views;
  for (Node& node : std::span(nodes).first(members)) {
    node.children.assign(constructor == Constructor::kStruct ? node.blocklengths.size() : 1, cell);
    views.filetypes.push_back(Tile(Add(node, etype_), 0, bounds.lower + cells * bounds.Extent()));
  }
  return views;
}

Views ViewMaker::Draw(int members) {
  constexpr int kMostOwnFiletypes = 16;
  const Features& features = swarm_.features;
  const int64_t kind = members > kMostOwnFiletypes ? choices_.Below(3) : choices_.Below(7);
  Views views = kind == 2                                           ? Staggered(members)
                : kind == 3 && features.Has(Constructor::kDarray)   ? Distributed(members)
                : kind == 4 && features.Has(Constructor::kSubarray) ? Slabs(members)
                : kind == 5 && features.Has(Constructor::kResized)  ? Dealt(members)
                                                                    : Views{};
  views.interlock = !views.filetypes.empty() &&
                    std::ranges::all_of(views.filetypes, [&](TypeId type) { return IsFiletype(type); });
  if (views.interlock) return views;
  if (kind == 0 && choices_.OneIn(2)) return {{etype_}};
  return choices_.OneIn(2) ? Views{{Nested()}} : Views{{Nested(), Nested()}};
}

}  // namespace mpifuzz
