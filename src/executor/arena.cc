#include "src/executor/arena.h"

#include <sys/mman.h>

#include <new>

#include "src/plan/bytes.h"

namespace mpifuzz {
namespace {

constexpr size_t kFenceBytes = size_t{64} << 20;
// Near misses land here and show as wrong data, which costs no restart.
constexpr size_t kSlackBytes = size_t{1} << 20;

}  // namespace

std::span<uint8_t> Arena::MapFenced(size_t bytes) {
  void* const all =
      mmap(nullptr, bytes + 2 * kFenceBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  uint8_t* const start = static_cast<uint8_t*>(all) + kFenceBytes;
  if (all == MAP_FAILED ||
      mprotect(start - kSlackBytes, bytes + 2 * kSlackBytes, PROT_READ | PROT_WRITE) != 0) {
    throw std::bad_alloc();
  }
  return {start, bytes};
}

uint8_t* Arena::Take(int64_t bytes) {
  const int64_t room = (bytes + 63) / 64 * 64 + 2 * kGuardBytes;
  if (room > std::ssize(memory_) - used_) {
    const std::span<uint8_t> own = extra_.emplace_back(MapFenced(room));
    // Gigabytes in small pages would take seconds to touch.
    madvise(own.data(), own.size(), MADV_HUGEPAGE);
    return own.data() + kGuardBytes;
  }
  used_ += room;
  return memory_.data() + used_ - room + kGuardBytes;
}

void Arena::UnmapExtra() {
  for (const std::span<uint8_t> own : extra_) {
    Allow(own.data(), own.size());
    munmap(own.data() - kFenceBytes, own.size() + 2 * kFenceBytes);
  }
  extra_.clear();
}

}  // namespace mpifuzz
