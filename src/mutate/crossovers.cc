// Mutations that take parts of a second case.
#include <algorithm>

#include "src/mutate/mutation.h"

namespace mpifuzz {
namespace {

// Adds the other case's types to the draft, and gives a few of its steps in a row, renumbered to name those.
std::vector<Step> Import(const Material& m, int64_t most_steps, Draft& draft) {
  const int offset = static_cast<int>(draft.nodes.size());
  const auto renumber = [=](TypeId& id) { id = IsLeaf(id) ? id : TypeId{Index(id) + offset}; };
  for (const Node& node : m.other.types.nodes())
    std::ranges::for_each(draft.NodeOf(draft.Add(node)).children, renumber);
  const auto first = m.other.steps.begin() + m.AnyStep(m.other);
  std::vector<Step> steps(first,
                          first + std::min(m.choices.Between(1, most_steps), m.other.steps.end() - first));
  for (Step& step : steps) ForEachType(step, renumber);
  return steps;
}

struct Ends {
  std::vector<Piece>*from = nullptr, *into = nullptr;

  bool HasData() const { return from != nullptr && !from->empty() && !into->empty(); }
};

Ends EndsOf(Step& step) {
  if (Operation* const operation = OperationOf(step)) return {&operation->from, &operation->into};
  auto* const transfer = std::get_if<Transfer>(&step);
  return transfer != nullptr ? Ends{&transfer->from.pieces, &transfer->into.pieces} : Ends{};
}

std::optional<TypeId> AnyTypeOf(const Step& step, Choices& choices) {
  std::vector<TypeId> types;
  ForEachType(step, [&](TypeId type) { types.push_back(type); });
  return types.empty() ? std::nullopt : std::optional(choices.From(types));
}

}  // namespace

Mutant TakeSteps(const Material& m) {
  Draft draft(Case{.ranks = m.other.ranks, .types = TypeTable(m.other.types.reading())});
  draft.steps = Import(m, IsProgram(m.other) ? 4 : 3, draft);
  return draft;
}

Mutant SpliceSteps(const Material& m) {
  Draft draft(m.parent);
  const std::vector<Step> steps = Import(m, 2, draft);
  draft.steps.insert(draft.steps.begin() + m.choices.Between(0, std::ssize(draft.steps)), steps.begin(),
                     steps.end());
  return draft;
}

// The other case's calls, on the parent's data.
Mutant BorrowCalls(const Material& m) {
  Draft draft(m.parent);
  Step borrowed = Import(m, 1, draft)[0];
  const auto own = draft.steps.begin() + m.AnyStep(m.parent);
  const std::optional<TypeId> type = AnyTypeOf(*own, m.choices);
  if (!type) return std::nullopt;
  const Ends data = EndsOf(*own), ends = EndsOf(borrowed);
  if (data.HasData() && ends.HasData()) {
    const bool swapped = m.choices.OneIn(4);
    *ends.from = *(swapped ? data.into : data.from);
    *ends.into = *(swapped ? data.from : data.into);
  } else {
    ForEachPiece(borrowed, [&](Piece& piece) { piece.count = 1; });
    ForEachType(borrowed, [&](TypeId& id) { id = *type; });
  }
  // These change what the steps after them meet.
  if (std::holds_alternative<Lifetime>(borrowed)) {
    draft.steps.insert(own, std::move(borrowed));
  } else {
    *own = std::move(borrowed);
  }
  return draft;
}

Mutant GraftType(const Material& m) {
  if (m.parent.types.nodes().empty()) return std::nullopt;
  Draft draft(m.parent);
  const std::optional<TypeId> scion = AnyTypeOf(Import(m, 1, draft)[0], m.choices);
  const TypeId stock{static_cast<int>(m.choices.Between(kLeafCount, m.parent.types.end() - 1))};
  std::vector<TypeId>& children = draft.NodeOf(stock).children;
  if (!scion || children.empty()) return std::nullopt;
  children[m.choices.Below(std::ssize(children))] = *scion;
  UseAtAllEnds(stock, draft);
  return draft;
}

}  // namespace mpifuzz
