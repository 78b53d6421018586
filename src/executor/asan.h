// What the executor asks of AddressSanitizer, if the process has it. It is never instrumented itself.
#pragma once

#include <cstddef>

// NOLINTBEGIN(*-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* start, size_t bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, size_t bytes);
[[gnu::weak]] size_t __sanitizer_get_current_allocated_bytes();
}
#pragma GCC visibility pop
// NOLINTEND(*-reserved-identifier,readability-identifier-naming)

namespace mpifuzz {

inline bool HasAsan() { return __asan_poison_memory_region != nullptr; }

// Any access by the library is then reported, as is one by memcpy and its like.
inline void Forbid(const void* start, size_t bytes) {
  if (HasAsan()) __asan_poison_memory_region(start, bytes);
}

inline void Allow(const void* start, size_t bytes) {
  if (HasAsan()) __asan_unpoison_memory_region(start, bytes);
}

}  // namespace mpifuzz
