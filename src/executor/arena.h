// Memory for the buffers of one epoch, away from the heap that the library and the executor use.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/executor/asan.h"

namespace mpifuzz {

class Arena {
 public:
  explicit Arena(std::span<uint8_t> memory = {}) : memory_(memory) {}
  ~Arena() { Clear(); }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  // Between inaccessible regions, so that a wild access faults instead of corrupting something.
  static std::span<uint8_t> MapFenced(size_t bytes);

  // Aligned to 64 bytes, with room for a guard zone on each side. What does not fit gets a mapping of its
  // own.
  uint8_t* Take(int64_t bytes);
  void Clear() {
    Allow(memory_.data(), used_);
    used_ = 0;
    if (!extra_.empty()) UnmapExtra();
  }

 private:
  void UnmapExtra();

  std::span<uint8_t> memory_;
  int64_t used_ = 0;
  std::vector<std::span<uint8_t>> extra_;
};

}  // namespace mpifuzz
