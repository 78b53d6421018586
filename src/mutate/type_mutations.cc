// Mutations of the datatype trees.
#include <algorithm>

#include "src/case/capabilities.h"
#include "src/generate/layout_maker.h"
#include "src/mutate/mutation.h"

namespace mpifuzz {
namespace {

constexpr int64_t kMostCopies = 1 << 20;

std::optional<TypeId> AnyDerived(const Material& m) {
  const int end = m.parent.types.end();
  if (end == kLeafCount) return std::nullopt;
  return TypeId{static_cast<int>(m.choices.Between(kLeafCount, end - 1))};
}

bool IsMadeFrom(const Draft& draft, TypeId type, TypeId part) {
  std::vector<TypeId> open = {type};
  std::vector<bool> seen(kLeafCount + draft.nodes.size());
  while (!open.empty() && open.back() != part) {
    const TypeId next = open.back();
    open.pop_back();
    if (IsLeaf(next) || seen[Index(next)]) continue;
    seen[Index(next)] = true;
    std::ranges::copy(draft.nodes[Index(next) - kLeafCount].children, std::back_inserter(open));
  }
  return !open.empty();
}

// The child of a type that holds nothing but copies of it.
std::optional<Copies> OnlyChild(const TypeTable& types, TypeId type) {
  type = types.Original(type);
  if (IsLeaf(type)) return std::nullopt;
  const std::vector<TypeId>& children = types.NodeOf(type).children;
  if (children.empty() || std::ranges::count(children, children[0]) != std::ssize(children))
    return std::nullopt;
  const int64_t bytes = types.ShapeOf(children[0]).bytes;
  return bytes == 0 ? std::nullopt : std::optional(Copies{children[0], types.ShapeOf(type).bytes / bytes});
}

Mutant Rebuilt(const Material& m, TypeId type, Constructor constructor, Copies copies) {
  if (copies.count > kMostCopies || IsAlias(constructor) ||
      (constructor == Constructor::kSubarray && copies.count == 0))
    return std::nullopt;
  Draft draft(m.parent);
  NodeMaker nodes(m.swarm, m.choices, m.parent.types, m.swarm.Awkward(Feature::kOverlap, 8, m.choices),
                  false);
  std::vector<Copies> members;
  for (const int64_t part : constructor == Constructor::kStruct ? nodes.Partition(copies.count) : Numbers())
    members.push_back({copies.type, part});
  draft.NodeOf(type) = constructor == Constructor::kStruct    ? nodes.StructOf(members)
                       : constructor == Constructor::kResized ? nodes.Resized(copies.type)
                                                              : nodes.Holding(constructor, copies);
  return draft;
}

// A new tree over the part of a piece's type that lies `levels` down, with the same signature.
Mutant LaidOutAnew(const Material& m, int64_t levels, int depth) {
  Case c = m.parent;
  Step& step = c.steps[m.AnyStep(c)];
  std::vector<Piece*> pieces;
  ForEachPiece(step, [&](Piece& piece) { pieces.push_back(&piece); });
  if (pieces.empty()) return std::nullopt;
  Piece* const chosen = m.choices.From(pieces);
  const Piece before = *chosen;
  Copies atoms{before.type, before.count};
  for (std::optional<Copies> inner; levels-- > 0 && (inner = OnlyChild(c.types, atoms.type));)
    atoms = {inner->type, atoms.count * inner->count};
  if (atoms.count > kMostCopies) return std::nullopt;
  const Record record{{{atoms.type, 1}}, 1, c.types.ShapeOf(atoms.type).bytes};
  LayoutMaker maker(m.swarm, m.choices, c.types, record);
  const Copies made = OperationOf(step) != nullptr
                          ? maker.MakeRepeatable(atoms.count, depth)
                          : maker.Make(atoms.count, depth, m.swarm.Awkward(Feature::kOverlap, 8, m.choices));
  const bool everywhere = m.choices.OneIn(2);
  for (Piece* const piece : pieces) {
    if (piece == chosen || (everywhere && *piece == before))
      *piece = {made.count, made.type, before.storage, before.shift_bytes};
  }
  return Draft(c);
}

int64_t Changed(int64_t value, Meaning meaning, bool may_be_huge, Choices& choices) {
  if (meaning == Meaning::kOrder) return choices.Of({kOrderC, kOrderFortran});
  if (meaning == Meaning::kDistribution)
    return choices.Of({kDistributeNone, kDistributeBlock, kDistributeCyclic});
  if (may_be_huge && choices.OneIn(4)) return choices.NearIntegerLimit();
  value = std::clamp(value, -kMaxMagnitude, kMaxMagnitude);
  return choices.Of<int64_t>({0, 1, -1, value + 1, value - 1, -value, 2 * value, value / 2, value + 8,
                              choices.Between(2, 9), choices.Between(2, 9),
                              int64_t{1} << choices.Between(4, 8)});
}

}  // namespace

void UseAtAllEnds(TypeId type, Draft& draft) {
  for (Step& step : draft.steps) {
    std::optional<Piece> user;
    ForEachPiece(step, [&](const Piece& piece) {
      user = !user && IsMadeFrom(draft, piece.type, type) ? piece : user;
    });
    if (user) ForEachPiece(step, [&](Piece& piece) { piece = *user; });
  }
}

Mutant ChangeLeaf(const Material& m) {
  const std::vector<bool> used = UsedTypes(m.parent);
  std::vector<TypeId> leaves;
  for (int i = 0; i < kLeafCount; ++i) {
    if (used[i]) leaves.push_back(TypeId{i});
  }
  TypeId to{static_cast<int>(m.choices.Below(kLeafCount))};
  if (!m.swarm.has.leaves[Index(to)] || m.choices.OneIn(3)) to = m.choices.From(m.swarm.leaves);
  if (leaves.empty()) return std::nullopt;
  const TypeId from = m.choices.From(leaves);
  Draft draft(m.parent);
  draft.Replace(from, to);
  // Distances in bytes follow the leaf, so that blocks that touched still do.
  const int64_t before = LeafOf(from).extent_bytes, after = LeafOf(to).extent_bytes;
  if (after < before && leaves.size() > 1) return draft;
  for (Node& node : draft.nodes) {
    for (const Parameter& parameter : InfoOf(node.constructor).parameters) {
      if (parameter.width != Width::kAddress) continue;
      for (int64_t& bytes : parameter.ValuesIn(node))
        bytes = static_cast<int64_t>(
            std::clamp<__int128>(__int128{bytes} * after / before, -kMaxMagnitude, kMaxMagnitude));
    }
  }
  return draft;
}

Mutant ChangeArgument(const Material& m) {
  const std::optional<TypeId> type = AnyDerived(m);
  if (!type) return std::nullopt;
  Draft draft(m.parent);
  Node& node = draft.NodeOf(*type);
  const std::span<const Parameter> parameters = InfoOf(node.constructor).parameters;
  if (parameters.empty()) return std::nullopt;
  const Parameter& parameter = m.choices.From(parameters);
  const std::span<int64_t> values = parameter.ValuesIn(node);
  if (values.empty()) {
    node.large = !node.large;
    return draft;
  }
  const bool only_asked =
      std::ranges::all_of(draft.steps, [](const Step& step) { return std::holds_alternative<Query>(step); });
  int64_t& value = values[m.choices.Below(std::ssize(values))];
  value = Changed(value, parameter.meaning, only_asked && m.swarm.Has(Feature::kHuge), m.choices);
  if (m.choices.OneIn(2)) UseAtAllEnds(*type, draft);
  return draft;
}

Mutant ChangeConstructor(const Material& m) {
  const std::optional<TypeId> type = AnyDerived(m);
  const std::optional<Copies> copies = type ? OnlyChild(m.parent.types, *type) : std::nullopt;
  if (!copies || m.swarm.constructors.empty()) return std::nullopt;
  const Constructor constructor = m.choices.From(m.swarm.constructors);
  Mutant mutant = Rebuilt(m, *type, constructor, *copies);
  if (mutant && constructor == Constructor::kResized) UseAtAllEnds(*type, *mutant);
  return mutant;
}

// Libraries unroll their loops for short blocks, so each small length is code of its own.
Mutant ChangeBlocks(const Material& m) {
  const std::optional<TypeId> type = AnyDerived(m);
  const std::optional<Copies> copies = type ? OnlyChild(m.parent.types, *type) : std::nullopt;
  if (!copies) return std::nullopt;
  const int64_t count = m.swarm.Awkward(Feature::kEmpty, 12, m.choices)
                            ? 0
                            : m.choices.Between(1, 10) * m.choices.Between(1, 4);
  Mutant mutant = Rebuilt(m, *type, m.parent.types.NodeOf(*type).constructor, {copies->type, count});
  if (mutant && !m.choices.OneIn(4)) UseAtAllEnds(*type, *mutant);
  return mutant;
}

Mutant WrapLayout(const Material& m) { return LaidOutAnew(m, 0, 1); }

Mutant RedrawLayout(const Material& m) {
  const int levels = m.choices.Of({1, 2, kMaxDepth, kMaxDepth});
  return LaidOutAnew(m, levels, m.choices.Of({0, 1, 1, 1, 2, 3}));
}

}  // namespace mpifuzz
