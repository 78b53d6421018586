// The live buffers of one thread of a running plan: places them, fills them and compares them with the model.
#pragma once

#include <optional>

#include "src/case/validate.h"
#include "src/executor/arena.h"
#include "src/plan/failure.h"
#include "src/plan/images.h"

namespace mpifuzz {

// Room for the stack or static objects of both sides of a step.
struct alignas(64) FixedStorage {
  std::array<uint8_t, (kMaxFixedStorageBytes + 3 * kGuardBytes) * 2 * kMaxPieces> bytes;
};

class Buffers {
 public:
  // `on_stack` must be a local variable of a caller.
  explicit Buffers(FixedStorage& on_stack);

  void Reset(const Plan& plan);
  // Gives back the memory of all buffers.
  void Release();

  // False if the library asks for more room than a packed buffer may have.
  bool Prepare(int32_t index, int64_t packed_bytes);
  void Remember(int32_t index);

  enum class Against : uint8_t { kModel, kMemory, kGuardsOnly };
  // Says which bytes are wrong, and nothing else of the failure.
  std::optional<Failure> Verify(int32_t index, Against against);

  std::span<uint8_t> Object(int32_t index) const { return objects_[index]; }
  uint8_t* Origin(int32_t index) const { return objects_[index].data() + plan_->buffers[index].origin; }

 private:
  uint8_t* Place(const Buffer& buffer, int64_t bytes);
  std::optional<Failure> CompareWithModel(int32_t index);

  const Plan* plan_ = nullptr;
  std::array<Arena, 3> arenas_;  // By Storage.
  Arena lasting_;
  std::vector<std::span<uint8_t>> objects_;
  std::vector<uint8_t*> remembered_;  // By buffer.
  int32_t epoch_ = -1;                // Whose buffers the arenas hold.
  Images images_;
};

}  // namespace mpifuzz
