// One thread's way through a plan's ops.
#pragma once

#include <mutex>
#include <string>

#include "src/executor/buffers.h"
#include "src/executor/frame.h"
#include "src/wire/control.h"

namespace mpifuzz {

// What the threads of a running plan share. While there are several, each holds `turn` except inside the
// library, so nothing else in the executor needs to be thread-safe.
struct Running {
  const mpifuzz_binding& binding;
  RankState& state;
  Frame frame;
  const Plan* plan = nullptr;
  bool soil_stack = false, failed = false, threaded = false;
  int64_t runs = 0;  // So far, which is the same on every rank.
  std::mutex turn{};
};

class Strand {
 public:
  enum class Next : uint8_t { kGoOn, kAbandon, kDie };

  Strand(Running& running, FixedStorage& on_stack)
      : running_(running), binding_(running.binding), state_(running.state), buffers_(on_stack) {}

  // Before each run of the plan.
  void Reset();
  void Release() { buffers_.Release(); }
  // There must be no kThread, kJoin or kExpectSteady among the ops.
  Next RunOps(int32_t first, int32_t end);

  void MoveTo(int32_t place);
  // Adds a failure of the running op.
  void Report(Failure failure);

 private:
  Next RunBody(const Op& op, int32_t place);
  Next RunOp(const Op& op);
  bool TookItsMessage(const Op& op);
  Next Call(const Op& op);
  Next Check(const Op& op);
  Next Verify(const Op& op);
  Next Mismatch(const Op& op, Failure failure);
  void Assign(const Op& op);
  void SortBySource(std::span<const Operand> operands);
  void UseFile(const Op& op);
  void OutsideTurn(auto work);

  int64_t Evaluate(const Operand& operand);
  int64_t EvaluateRare(const Operand& operand);
  void Materialize(const Operand& list, uint8_t* to);
  int64_t IndexOf(const Operand& operand) const;
  uint8_t* AddressOf(const Operand& operand) const;

  Running& running_;
  const mpifuzz_binding& binding_;
  RankState& state_;
  Buffers buffers_;
  const Plan* plan_ = nullptr;
  const Frame::Slot* slots_ = nullptr;
  std::string text_;  // Of the last operand that needed one made.
  int32_t place_ = -1;
  int64_t iteration_ = 0;
  bool in_vain_ = false;  // Polling again, which is no progress.
};

}  // namespace mpifuzz
