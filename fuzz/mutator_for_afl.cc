// The mutator of the in-process targets as afl-fuzz loads it, in a process that has no MPI library to ask.
#include <cstdlib>

#include "fuzz/subjects.h"
#include "src/engine/fuzz_target.h"
#include "src/mutate/mutator.h"

namespace mpifuzz {

std::string_view MutateInput(std::string_view input, std::string_view other, unsigned seed) {
  static Mutator mutator = [=] {
    const char* const target = std::getenv("MPIFUZZ_TARGET");
    GeneratorOptions options = SubjectOptions(target != nullptr ? target : "MPIFUZZ_TARGET");
    options.seed = seed;
    return Mutator(options, 1);
  }();
  mutator.Mutate(input, other);
  return mutator.Text();
}

}  // namespace mpifuzz
