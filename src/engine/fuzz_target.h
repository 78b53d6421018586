// What a fuzz target defines, in libFuzzer's terms. afl_main.cc and afl_mutator.cc make the same run under
// AFL++.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
int LLVMFuzzerInitialize(int* argc, char*** argv);
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                 size_t second_size, uint8_t* out, size_t room, unsigned seed);
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

namespace mpifuzz {

// Defined by a target that links custom_mutator.cc. `other` may be empty. The result lasts until the next
// call.
std::string_view MutateInput(std::string_view input, std::string_view other, unsigned seed);

// Feedback of the target's own, beside that of instrumented code. The engine clears it before each run.
constexpr size_t kExtraCounters = 1 << 14;
[[gnu::section("__libfuzzer_extra_counters")]] alignas(64) inline uint8_t extra_counters[kExtraCounters];

inline void NoteFeature(uint32_t feature) { extra_counters[feature % kExtraCounters] = 1; }

inline std::string_view TextOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace mpifuzz
