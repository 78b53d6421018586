#include "src/plan/handles.h"

#include <utility>

#include "src/plan/constructors.h"
#include "src/plan/decode.h"

namespace mpifuzz {

void Handles::Reset() {
  states_.assign(builder_.types().end(), {});
  crowds_.clear();
}

void Handles::BringToLife(TypeId type) {
  State& state = states_[Index(type)];
  if (!IsLeaf(type)) {
    for (const TypeId child : builder_.types().NodeOf(type).children) Built(child);
  }
  // One variable serves all lives of the type.
  if (state.variable < 0) {
    const char* name =
        IsLeaf(type) ? LeafOf(type).name.data() : HandleName(builder_.types().NodeOf(type).constructor);
    state.variable = builder_.Lasting(builder_.Declare(name, CType::kDatatype, !IsLeaf(type))).ref;
  }
  state = {.variable = state.variable, .step = builder_.step, .live = true, .committed = IsLeaf(type)};
  Build(type, {.kind = Operand::kValue, .ref = state.variable});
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
    // A duplicate inherits the committed state (MPI 4.1, 5.1.10).
    states_[Index(type)].committed = !IsLeaf(child) && states_[Index(child)].committed;
  }
}

Operand Handles::Committed(TypeId type) {
  const Operand handle = Built(type);
  if (!IsLeaf(type) && Own() && !std::exchange(states_[Index(type)].committed, true)) {
    builder_.Call(Function::kType_commit, AddressOf(handle));
  }
  return handle;
}

void Handles::Free(Operand handle) {
  builder_.Call(Function::kType_free, AddressOf(handle));
  builder_.Expect(Subject::kHandle, handle, Named(Constant::kDATATYPE_NULL));
}

void Handles::Release(TypeId type) {
  State& state = states_[Index(type)];
  if (std::exchange(state.live, false)) Free({.kind = Operand::kValue, .ref = state.variable});
}

void Handles::ReleaseDescendants(TypeId type) {
  if (!Own()) return;
  Built(type);
  std::vector<bool> below(builder_.types().end());
  below[Index(type)] = true;
  MarkDescendants(builder_.types(), below);
  for (int i = kLeafCount; i < Index(type); ++i) {
    if (below[i]) Release(TypeId{i});
  }
}

void Handles::AddCrowd(TypeId type, int64_t count) {
  if (!Own()) return;
  const Operand old = Built(type),
                array = builder_.Lasting(builder_.DeclareArray("crowd", CType::kDatatype, count, true));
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
  crowds_.push_back({array, count, builder_.step});
}

void Handles::FreeAll() {
  for (const Crowd& crowd : crowds_) {
    builder_.step = crowd.step;
    builder_.Loop(crowd.count, [&] { Free(ElementOf(crowd.array, kLoopIndex)); });
  }
  for (int i = builder_.types().end() - 1; i >= kLeafCount; --i) {
    builder_.step = states_[i].step;
    Release(TypeId{i});
  }
}

}  // namespace mpifuzz
