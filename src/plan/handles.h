// Keeps track of which datatype handles the plan's rank holds, and builds a type when it is first needed.
#pragma once

#include <vector>

#include "src/plan/builder.h"

namespace mpifuzz {

// While the builder is at another rank's ops, nothing is built and the handles mean nothing.
class Handles {
 public:
  explicit Handles(Builder& builder) : builder_(builder) {}

  // Starts a new plan.
  void Reset();

  Operand Built(TypeId type) {
    if ((IsLeaf(type) && LeafOf(type).f90 == F90Kind::kNone) || !Own())
      return {.kind = Operand::kLeaf, .ref = Index(type)};
    const State& state = states_[Index(type)];
    if (!state.live) BringToLife(type);
    return {.kind = Operand::kValue, .ref = state.variable};
  }
  Operand Committed(TypeId type);
  void Release(TypeId type);
  void ReleaseDescendants(TypeId type);
  void AddCrowd(TypeId type, int64_t count);
  void Free(Operand handle);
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
    int step;
  };

  bool Own() const { return builder_.rank == builder_.plan().rank; }
  void BringToLife(TypeId type);
  void Build(TypeId type, Operand handle);

  Builder& builder_;
  std::vector<State> states_;  // By Index().
  std::vector<Crowd> crowds_;
};

}  // namespace mpifuzz
