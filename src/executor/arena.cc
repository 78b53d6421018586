#include "src/executor/arena.h"

#include <sys/mman.h>

#include <cstring>
#include <system_error>

#include "src/plan/images.h"

namespace mpifuzz {

std::span<uint8_t> Arena::MapFenced(size_t bytes) {
  constexpr size_t kFenceBytes = size_t{64} << 20;
  // Near misses land here and show as wrong data, which costs no restart.
  constexpr size_t kSlackBytes = size_t{1} << 20;
  void* const all =
      mmap(nullptr, bytes + 2 * kFenceBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  uint8_t* const start = static_cast<uint8_t*>(all) + kFenceBytes;
  if (all == MAP_FAILED || mprotect(start - kSlackBytes, bytes + kSlackBytes, PROT_READ | PROT_WRITE) != 0) {
    throw std::system_error(errno, std::generic_category(), "mapping the buffers");
  }
  return {start, bytes};
}

uint8_t* Arena::Take(int64_t bytes) {
  if (bytes > std::ssize(memory_) - used_ - 3 * kGuardBytes) return nullptr;
  uint8_t* const start = memory_.data() + used_ + kGuardBytes;
  std::memset(start - kGuardBytes, kBufferPoison, kGuardBytes);
  std::memset(start + bytes, kBufferPoison, kGuardBytes);
  used_ += (bytes + 63) / 64 * 64 + 2 * kGuardBytes;
  return start;
}

}  // namespace mpifuzz
