#include "src/plan/handles.h"

#include <utility>

#include "src/plan/constructors.h"
#include "src/plan/decode.h"

namespace mpifuzz {

void Handles::Reset() {
  states_.assign(static_cast<size_t>(builder_.types().end()) * builder_.plan().ranks, {});
  crowds_.clear();
}

void Handles::BringToLife(TypeId type) {
  const int ranks = builder_.plan().ranks;
  State& state = StateOf(type, std::max(builder_.rank, 0));
  if (!IsLeaf(type)) {
    for (const TypeId child : builder_.types().NodeOf(type).children) Built(child);
  }
  // One variable serves all ranks, and all lives of the type.
  if (state.variable < 0) {
    const char* name =
        IsLeaf(type) ? LeafOf(type).name.data() : HandleName(builder_.types().NodeOf(type).constructor);
    const int32_t variable = builder_.Declare(name, CType::kDatatype, !IsLeaf(type)).ref;
    for (int rank = 0; rank < ranks; ++rank) StateOf(type, rank).variable = variable;
  }
  state = {.variable = state.variable, .step = builder_.step, .live = true, .committed = IsLeaf(type)};
  Build(type, {.kind = Operand::kValue, .ref = state.variable});
  for (int rank = 1; builder_.rank == Op::kEveryRank && rank < ranks; ++rank) StateOf(type, rank) = state;
}

void Handles::Build(TypeId type, Operand handle) {
  if (IsLeaf(type)) return CreateF90(builder_, LeafOf(type), handle);
  const Node& node = builder_.types().NodeOf(type);
  const auto handle_of = [this](TypeId child) { return Built(child); };
  if (node.constructor == Constructor::kPart) {
    const TypeId whole = node.children[0];
    const bool large = builder_.types().NodeOf(builder_.types().Original(whole)).large;
    return GetContents(builder_, {.type = whole, .form = LargeForm(large)}, Built(whole),
                       KeptPart{node.index, handle});
  }
  Construct(builder_, node, handle_of, handle);
  if (node.constructor == Constructor::kDup) {
    const TypeId child = node.children[0];
    const int rank = std::max(builder_.rank, 0);
    // A duplicate inherits the committed state (MPI 4.1, 5.1.10).
    StateOf(type, rank).committed = !IsLeaf(child) && StateOf(child, rank).committed;
  }
}

Operand Handles::Committed(TypeId type) {
  const Operand handle = Built(type);
  if (!IsLeaf(type) && !std::exchange(StateOf(type, builder_.rank).committed, true)) {
    builder_.Call(Function::kType_commit, AddressOf(handle));
  }
  return handle;
}

void Handles::Free(Operand handle) {
  builder_.Call(Function::kType_free, AddressOf(handle));
  builder_.Expect(Subject::kHandle, handle, Named(Constant::kDATATYPE_NULL));
}

void Handles::Release(TypeId type) {
  State& state = StateOf(type, builder_.rank);
  if (std::exchange(state.live, false)) Free({.kind = Operand::kValue, .ref = state.variable});
}

void Handles::ReleaseDescendants(TypeId type) {
  Built(type);
  std::vector<bool> below(builder_.types().end());
  below[Index(type)] = true;
  MarkDescendants(builder_.types(), below);
  for (int i = kLeafCount; i < Index(type); ++i) {
    if (below[i]) Release(TypeId{i});
  }
}

void Handles::AddCrowd(TypeId type, int64_t count) {
  const Operand old = Built(type), array = builder_.DeclareArray("crowd", CType::kDatatype, count, true);
  const Operand member = ElementOf(array, kLoopIndex), size = builder_.Declare("size", CType::kInt);
  builder_.Loop(count, [&] {
    builder_.Call(Function::kType_contiguous, Operand{.kind = Operand::kMultiple, .value = 1}, old,
                  AddressOf(member));
    builder_.Call(Function::kType_commit, AddressOf(member));
  });
  // Each has another size, so two that share a slot show.
  builder_.Loop(count, [&] {
    builder_.Call(Function::kType_size, member, AddressOf(size));
    builder_.Expect(Subject::kSize, size,
                    {.kind = Operand::kMultiple, .value = builder_.types().ShapeOf(type).bytes});
  });
  crowds_.push_back({array, count, builder_.rank, builder_.step});
}

void Handles::FreeAll() {
  for (const Crowd& crowd : crowds_) {
    builder_.rank = crowd.rank;
    builder_.step = crowd.step;
    builder_.Loop(crowd.count, [&] { Free(ElementOf(crowd.array, kLoopIndex)); });
  }
  for (builder_.rank = 0; builder_.rank < builder_.plan().ranks; ++builder_.rank) {
    for (int i = builder_.types().end() - 1; i >= kLeafCount; --i) {
      builder_.step = StateOf(TypeId{i}, builder_.rank).step;
      Release(TypeId{i});
    }
  }
}

}  // namespace mpifuzz
