// The memory through which a fuzzing engine asks the driver to mutate and to run its inputs.
#pragma once

#include <semaphore.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace mpifuzz {

constexpr const char* kExchangeVariable = "MPIFUZZ_EXCHANGE";
constexpr size_t kMaxInputBytes = 16 << 10;

struct EngineInput {
  uint32_t size;
  std::array<char, kMaxInputBytes> bytes;

  std::string_view Text() const { return {bytes.data(), std::min<size_t>(size, bytes.size())}; }
  void Set(std::string_view text) { size = text.copy(bytes.data(), bytes.size()); }
};

// The engine posts `asked` and waits for `answered`.
struct Exchange {
  enum Request : uint8_t {
    kMutate,  // `input`, with `other` if that is not empty; the mutant replaces it, and is run at once.
    kRun,     // `input`.
  };

  sem_t asked, answered;
  Request request;
  EngineInput input, other;
  bool unclaimed;  // The features are those of a mutant that the engine has yet to ask about.
  uint32_t feature_count;
  std::array<uint32_t, 1 << 16> features;
};

}  // namespace mpifuzz
