#include "src/case/disputes.h"

#include <algorithm>

namespace mpifuzz {

bool UsesExtentOf(const Node& node, size_t i) {
  if (IsAlias(node.constructor) || node.constructor == Constructor::kResized) return false;
  return node.constructor != Constructor::kStruct || node.blocklengths[i] > 1;
}

std::vector<AssumedExtent> AssumedExtents(const Case& c) {
  const TypeTable& types = c.types;
  const auto disputed = [&](int i) {
    return !types.ShapeOf(TypeId{i}).bounds_agreed && types.ShapeOf(TypeId{i}).bytes > 0;
  };
  int first = kLeafCount;
  while (first < types.end() && !disputed(first)) ++first;
  if (first == types.end()) return {};

  // For each type, the first step that moves it and the first that repeats it.
  const int never = static_cast<int>(c.steps.size());
  std::vector<int> moved(types.end(), never), repeated(types.end(), never);
  const auto note = [&](TypeId type, int step, bool repeats) {
    moved[Index(type)] = std::min(moved[Index(type)], step);
    if (repeats) repeated[Index(type)] = std::min(repeated[Index(type)], step);
  };
  for (int step = 0; step < never; ++step) {
    ForEachPiece(c.steps[step], [&](const Piece& piece) { note(piece.type, step, piece.count > 1); });
    if (const auto* access = std::get_if<FileAccess>(&c.steps[step])) note(access->etype, step, false);
  }
  std::vector<AssumedExtent> assumed;
  for (int i = types.end() - 1; i >= first; --i) {
    const Node& node = types.NodeOf(TypeId{i});
    for (size_t child = 0; child < node.children.size(); ++child) {
      note(node.children[child], moved[i], UsesExtentOf(node, child));
    }
    if (disputed(i) && repeated[i] != never) assumed.push_back({TypeId{i}, repeated[i]});
  }
  std::ranges::reverse(assumed);
  return assumed;
}

}  // namespace mpifuzz
