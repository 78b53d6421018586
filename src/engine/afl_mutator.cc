// AFL++'s custom mutator, by MutateInput. Preloaded into afl-fuzz, it also keeps that from leaking memory.
#include <dlfcn.h>
#include <sys/shm.h>

#include <string>

#include "src/engine/fuzz_target.h"

namespace {

// As in libFuzzer, a few mutations pile up, with a run after each.
constexpr unsigned kDepth = 4, kMutantsOfEntry = 8;

struct State {
  unsigned seed;
  unsigned made = 0;
  std::string mutant{};
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

void* afl_custom_init(void* /*fuzzer*/, unsigned seed) { return new State{seed}; }

void afl_custom_deinit(void* state) { delete static_cast<State*>(state); }

// Few, since every run is costly, and most new cases come from the newest.
unsigned afl_custom_fuzz_count(void* state, const uint8_t* /*data*/, size_t /*size*/) {
  static_cast<State*>(state)->made = 0;
  return kMutantsOfEntry;
}

size_t afl_custom_fuzz(void* opaque, uint8_t* data, size_t size, uint8_t** out, uint8_t* other,
                       size_t other_size, size_t room) {
  State& state = *static_cast<State*>(opaque);
  const std::string_view parent = state.made % kDepth == 0 ? mpifuzz::TextOf(data, size) : state.mutant;
  const bool crosses = ++state.made % 2 == 0 && other != nullptr;
  state.mutant =
      mpifuzz::MutateInput(parent, crosses ? mpifuzz::TextOf(other, other_size) : "", state.seed++);
  *out = reinterpret_cast<uint8_t*>(state.mutant.data());
  return state.mutant.size() <= room ? state.mutant.size() : 0;
}

// afl-fuzz removes its System V segments only if it exits. Linux lets others attach one that is marked as
// removed.
void* shmat(int id, const void* address, int flags) noexcept {
  void* const memory = reinterpret_cast<decltype(shmat)*>(dlsym(RTLD_NEXT, "shmat"))(id, address, flags);
  shmctl(id, IPC_RMID, nullptr);
  return memory;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
