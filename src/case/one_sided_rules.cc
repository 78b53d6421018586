#include "src/case/one_sided_rules.h"

namespace mpifuzz {

std::optional<TypeId> OnlyLeafOf(const TypeTable& types, const Operation& step) {
  std::vector<bool> used(types.end());
  for (const std::vector<Piece>* layouts : {&step.from, &step.into}) {
    for (const Piece& piece : *layouts) used[Index(piece.type)] = true;
  }
  MarkDescendants(types, used);
  for (int i = kLeafCount; i < types.end(); ++i) {
    if (used[i] && types.NodeOf(TypeId{i}).children.empty()) return std::nullopt;
  }
  if (std::count(used.begin(), used.begin() + kLeafCount, true) != 1) return std::nullopt;
  return TypeId{static_cast<int>(std::ranges::find(used, true) - used.begin())};
}

std::string_view BrokenAccumulateRule(const TypeTable& types, const OneSided& step) {
  if (!step.Accumulates()) return "";
  const std::optional<TypeId> leaf = OnlyLeafOf(types, step);
  if (!leaf)
    return "the types of an accumulating call must all be made of one predefined type (MPI 4.1, 12.3.4)";
  if (step.IsAtomic() && (step.from != std::vector<Piece>{{1, *leaf}} || step.into != step.from))
    return "this call takes one element of a predefined type (MPI 4.1, 12.3.4)";
  // Comparing takes the same types as a bitwise operation does, and booleans.
  if (step.verb == Access::kCompareAndSwap ? !Takes(Operator::kBand, *leaf)
                                           : step.Combines() && !Takes(step.op, *leaf))
    return "this operation does not take this type (MPI 4.1, 6.9.2)";
  for (const std::vector<Piece>* layouts : {&step.from, &step.into}) {
    for (const Piece& piece : *layouts) {
      const Shape& shape = types.ShapeOf(piece.type);
      if (piece.shift_bytes != 0 || !shape.aligned || shape.Extent() % shape.alignment != 0)
        return "the operands of a predefined operation must be aligned";
    }
  }
  return "";
}

}  // namespace mpifuzz
