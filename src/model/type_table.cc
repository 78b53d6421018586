#include "src/model/type_table.h"

#include <array>
#include <utility>

#include "src/model/blocks.h"

namespace mpifuzz {
namespace {

std::span<const Run> RunsOfLeaf(TypeId id) {
  static const auto kRuns = [] {
    std::array<std::array<Run, 2>, kLeafCount> runs{};
    for (int i = 0; i < kLeafCount; ++i) {
      const Leaf& leaf = LeafOf(TypeId{i});
      const auto run = [i](int offset, TypeId basic) {
        return Run{offset, LeafOf(basic).bytes, static_cast<uint8_t>(basic), static_cast<uint8_t>(i)};
      };
      runs[i] = {run(0, leaf.IsPair() ? leaf.first : TypeId{i}), run(leaf.second_offset, leaf.second)};
    }
    return runs;
  }();
  return std::span(kRuns[Index(id)]).first(LeafOf(id).IsPair() ? 2 : 1);
}

[[gnu::always_inline]] inline void AppendShifted(std::vector<Run>& runs, const Run& run, int64_t shift,
                                                 int64_t bytes) {
  if (!runs.empty()) {
    Run& last = runs.back();
    if (last.offset_bytes + last.bytes == run.offset_bytes + shift && last.basic == run.basic &&
        last.listed == run.listed) {
      last.bytes += static_cast<int32_t>(bytes);
      return;
    }
  }
  runs.push_back({run.offset_bytes + shift, static_cast<int32_t>(bytes), run.basic, run.listed});
}

}  // namespace

TypeTable::TypeTable(Reading reading) : reading_(reading) {
  static const std::vector<Shape> kLeafShapes = [] {
    std::vector<Shape> shapes(kLeafCount);
    for (int i = 0; i < kLeafCount; ++i) shapes[i] = ShapeOfLeaf(TypeId{i});
    return shapes;
  }();
  shapes_.reserve(kLeafCount + 8);
  shapes_ = kLeafShapes;
}

void TypeTable::Reset(Reading reading) {
  // Keeping every large buffer would let memory creep up over a long run.
  constexpr size_t kKeptRuns = 1 << 13;
  reading_ = reading;
  for (size_t i = 0; i < nodes_.size(); ++i) {
    runs_[i].clear();
    if (runs_[i].capacity() > kKeptRuns) runs_[i].shrink_to_fit();
  }
  nodes_.clear();
  originals_.clear();
  shapes_.resize(kLeafCount);
}

TypeTable::Added TypeTable::Add(Node node) {
  if (const std::string_view rule = BrokenArgumentRule(node); !rule.empty()) return {.broken_rule = rule};
  std::optional<Shape> shape;
  TypeId original{end()};
  if (node.constructor == Constructor::kPart) {
    const TypeId whole = Original(node.children[0]);
    if (IsLeaf(whole) || node.index < 0 || node.index >= std::ssize(NodeOf(whole).children) ||
        IsLeaf(NodeOf(whole).children[node.index])) {
      return {.broken_rule = "a part must select a derived child of a derived type (MPI 4.1, 5.1.13)"};
    }
    original = Original(NodeOf(whole).children[node.index]);
    shape = ShapeOf(original);
    shape->depth = ShapeOf(node.children[0]).depth + 1;
  } else {
    shape = ShapeOfNode(node, shapes_, reading_);
  }
  if (!shape) return {.broken_rule = "sizes and offsets are limited to 2^60 bytes"};
  if (shape->depth > kMaxDepth) return {.broken_rule = "nesting is limited to 256 levels"};
  nodes_.push_back(std::move(node));
  originals_.push_back(original);
  shapes_.push_back(*shape);
  if (runs_.size() < nodes_.size()) runs_.emplace_back();
  return {.id = TypeId{end() - 1}};
}

Bounds TypeTable::BoundsUnder(TypeId id, Reading reading) const {
  while (!IsLeaf(id = Original(id)) && NodeOf(id).constructor == Constructor::kDup)
    id = NodeOf(id).children[0];
  if (IsLeaf(id)) return ShapeOf(id).bounds;
  return ShapeOfNode(NodeOf(id), shapes_, reading).value_or(ShapeOf(id)).bounds;
}

std::span<const Run> TypeTable::RunsOf(TypeId id) const {
  if (IsLeaf(id)) return RunsOfLeaf(id);
  const Node& node = NodeOf(id);
  if (node.constructor == Constructor::kPart) return RunsOf(Original(id));
  if (node.constructor == Constructor::kDup || node.constructor == Constructor::kResized) {
    return RunsOf(node.children[0]);
  }
  std::vector<Run>& runs = runs_[Index(id) - kLeafCount];
  if (runs.empty() && ShapeOf(id).bytes > 0) Flatten(node, runs);
  return runs;
}

void TypeTable::Flatten(const Node& node, std::vector<Run>& runs) const {
  TypeId child{-1};
  std::span<const Run> child_runs;
  ForEachBlock(node, ShapeOf(node.children[0]).Extent(), [&](const Block& block) {
    const Shape& shape = ShapeOf(block.child);
    if (block.copies == 0 || shape.bytes == 0) return;
    if (block.child != child) child_runs = RunsOf(child = block.child);
    if (child_runs.size() == 1 && shape.bytes == shape.Extent()) {
      return AppendShifted(runs, child_runs[0], block.offset_bytes, block.copies * shape.bytes);
    }
    for (int64_t copy = 0; copy < block.copies; ++copy) {
      const int64_t shift = block.offset_bytes + copy * shape.Extent();
      // The child's own runs are merged already, so only its first can continue another.
      AppendShifted(runs, child_runs[0], shift, child_runs[0].bytes);
      for (const Run& run : child_runs.subspan(1))
        runs.push_back({run.offset_bytes + shift, run.bytes, run.basic, run.listed});
    }
  });
}

void MarkDescendants(const TypeTable& types, std::vector<bool>& marked) {
  for (int i = types.end() - 1; i >= kLeafCount; --i) {
    if (!marked[i]) continue;
    for (const TypeId child : types.NodeOf(TypeId{i}).children) marked[Index(child)] = true;
  }
}

}  // namespace mpifuzz
