// Keeps track of which datatype handles each rank holds, and builds a type when it is first needed.
#pragma once

#include <vector>

#include "src/plan/builder.h"

namespace mpifuzz {

// Everything acts on the builder's current rank.
class Handles {
 public:
  explicit Handles(Builder& builder) : builder_(builder) {}

  // Starts a new plan.
  void Reset();

  Operand Built(TypeId type) {
    if (IsLeaf(type) && LeafOf(type).f90 == F90Kind::kNone)
      return {.kind = Operand::kLeaf, .ref = Index(type)};
    const State& state = StateOf(type, std::max(builder_.rank, 0));
    if (!state.live) BringToLife(type);
    return {.kind = Operand::kValue, .ref = state.variable};
  }
  Operand Committed(TypeId type);
  void ReleaseDescendants(TypeId type);
  void AddCrowd(TypeId type, int64_t count);
  void Free(Operand handle);

  // For every rank.
  void FreeAll();

 private:
  struct State {
    int32_t variable = -1;
    int32_t step = 0;  // That built it.
    bool live = false, committed = false;
  };
  struct Crowd {
    Operand array;
    int64_t count;
    int rank, step;
  };

  State& StateOf(TypeId type, int rank) { return states_[Index(type) * builder_.plan().ranks + rank]; }
  void BringToLife(TypeId type);
  void Build(TypeId type, Operand handle);
  void Release(TypeId type);

  Builder& builder_;
  std::vector<State> states_;
  std::vector<Crowd> crowds_;
};

}  // namespace mpifuzz
