// libFuzzer's mutator and crossover, by MutateInput.
#include <cstring>

#include "src/engine/fuzz_target.h"

namespace {

// 0 tells the engine to try again.
size_t Deliver(std::string_view mutant, uint8_t* out, size_t room) {
  if (mutant.size() > room) return 0;
  std::memcpy(out, mutant.data(), mutant.size());
  return mutant.size();
}

}  // namespace

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  return Deliver(mpifuzz::MutateInput(mpifuzz::TextOf(data, size), {}, seed), data, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                 size_t second_size, uint8_t* out, size_t room, unsigned seed) {
  return Deliver(
      mpifuzz::MutateInput(mpifuzz::TextOf(first, first_size), mpifuzz::TextOf(second, second_size), seed),
      out, room);
}
