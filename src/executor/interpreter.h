// Runs one rank's part of a plan against the library.
#pragma once

#include <optional>
#include <vector>

#include "src/executor/buffers.h"
#include "src/mpi/binding.h"
#include "src/wire/control.h"

namespace mpifuzz {

class Interpreter {
 public:
  Interpreter(const mpifuzz_binding& binding, RankState& state, FixedStorage& on_stack);

  // Takes a plan of this rank's ops alone. Adds the first failure, if any, to the rank's state. False if the
  // rank cannot run another plan. `soil_stack` puts junk where the library's variables will be, so that
  // reading an unset one fails every time.
  bool Run(const Plan& plan, bool soil_stack = false);

  // Adds a failure of the running op.
  void Report(Failure failure);

 private:
  enum class Next : uint8_t { kGoOn, kAbandon, kDie };
  struct Slot {
    uint8_t* address;
    int width;
  };

  Next RunOps(int32_t first, int32_t end);
  Next RunOp(const Op& op);
  Next Call(const Op& op);
  Next Verify(const Op& op);
  Next Mismatch(const Op& op, Failure failure);
  void LayOutVariables();
  void FreeOwnedTypes();

  int64_t Evaluate(const Operand& operand);
  int64_t EvaluateRare(const Operand& operand);
  int64_t Materialize(const Operand& list);
  uint8_t* AddressOf(const Operand& operand) const;
  int WidthOf(CType type) const { return widths_[static_cast<int>(type)]; }

  const mpifuzz_binding& binding_;
  RankState& state_;
  std::array<int, kCTypeCount> widths_;
  Buffers buffers_;

  const Plan* plan_ = nullptr;
  std::vector<Slot> slots_;          // By variable, into variables_.
  std::vector<uint64_t> variables_;  // Words, for their alignment.
  std::vector<uint64_t> lists_;      // One word for each of Plan::lists.
  int64_t iteration_ = 0;
  bool failed_ = false, soil_stack_ = false;
};

}  // namespace mpifuzz
