// Replaces operator new inside the executor's library alone. A case is a few hundred short-lived small
// vectors: free lists serve them faster than malloc, and keep them out of a heap that the library may
// corrupt. One thread runs the executor at a time.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t kStepBytes = 32, kClasses = 16, kPoolBytes = 512 << 10;

struct FreeBlock {
  FreeBlock* next;
};

struct Pool {
  FreeBlock* free;
  size_t used_bytes;
};

alignas(kStepBytes) std::array<char, kClasses * kPoolBytes> memory;
std::array<Pool, kClasses> pools;

}  // namespace

void* operator new(size_t bytes) {
  if (const size_t size_class = (bytes - 1) / kStepBytes; size_class < kClasses) {
    Pool& pool = pools[size_class];
    if (FreeBlock* const block = pool.free) {
      pool.free = block->next;
      return block;
    }
    if (const size_t start = pool.used_bytes, end = start + (size_class + 1) * kStepBytes;
        end <= kPoolBytes) {
      pool.used_bytes = end;
      return &memory[size_class * kPoolBytes + start];
    }
  }
  void* const block = std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(memory.data());
  if (offset >= memory.size()) return std::free(block);
  Pool& pool = pools[offset / kPoolBytes];
  pool.free = new (block) FreeBlock{pool.free};
}

void operator delete(void* block, size_t /*bytes*/) noexcept { operator delete(block); }
