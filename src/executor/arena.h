// Memory for the buffers of one step, away from the heap that the library and the executor use.
#pragma once

#include <cstdint>
#include <span>

namespace mpifuzz {

class Arena {
 public:
  explicit Arena(std::span<uint8_t> memory) : memory_(memory) {}

  // Between inaccessible regions, so that a wild access faults instead of corrupting something. Never
  // unmapped.
  static std::span<uint8_t> MapFenced(size_t bytes);

  // Aligned to 64 bytes, with a poisoned guard zone on each side. Null if there is no room.
  uint8_t* Take(int64_t bytes);
  void Clear() { used_ = 0; }

 private:
  std::span<uint8_t> memory_;
  int64_t used_ = 0;
};

}  // namespace mpifuzz
