// The variables of a running plan, laid out as the library's C types need.
#pragma once

#include <cstring>
#include <vector>

#include "src/executor/asan.h"
#include "src/mpi/binding.h"
#include "src/plan/plan.h"

namespace mpifuzz {

// An int, a handle, an address or a count.
inline int64_t Load(const uint8_t* from, int width) {
  int32_t narrow = 0;
  int64_t wide = 0;
  if (width == sizeof narrow) {
    std::memcpy(&narrow, from, sizeof narrow);
    return narrow;
  }
  std::memcpy(&wide, from, sizeof wide);
  return wide;
}

inline void Store(uint8_t* to, int width, int64_t value) {
  if (width == sizeof(int32_t)) {
    std::memcpy(to, &value, sizeof(int32_t));
  } else {
    std::memcpy(to, &value, sizeof value);
  }
}

class Frame {
 public:
  struct Slot {
    uint8_t* address;
    int width;
  };

  explicit Frame(const mpifuzz_binding& binding);

  // Every variable then holds poison.
  void LayOut(const Plan& plan);

  const Slot* slots() const { return slots_.data(); }
  int WidthOf(CType type) const { return widths_[static_cast<int>(type)]; }
  uint8_t* RoomFor(const Operand& list) {
    uint64_t* const room = &lists_[list.ref * words_of_item_];
    Allow(room, list.value * WidthOf(list.list_type));
    return reinterpret_cast<uint8_t*>(room);
  }

  // For a plan that is left half way.
  void FreeOwnedTypes(const Plan& plan) const;

 private:
  const mpifuzz_binding& binding_;
  std::array<int, kCTypeCount> widths_;
  std::vector<Slot> slots_;          // By variable, into variables_.
  std::vector<uint64_t> variables_;  // Words, for their alignment.
  std::vector<uint64_t> lists_;      // For each of Plan::lists.
  const size_t words_of_item_ = HasAsan() ? 2 : 1;
};

}  // namespace mpifuzz
