// Any text is either refused with an InputError, or is a case that the rest of mpifuzz can handle.
#include <cstdlib>

#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/case/print.h"
#include "src/engine/fuzz_target.h"
#include "src/plan/planner.h"
#include "src/steer/step_traits.h"
#include "src/wire/case_codec.h"

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) { return 0; }

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  mpifuzz::Case c, decoded;
  try {
    c = mpifuzz::ParseCase(mpifuzz::TextOf(data, size), "input");
  } catch (const mpifuzz::InputError&) {
    return 0;
  }
  std::string bytes;
  mpifuzz::Encode(c, bytes);
  mpifuzz::Decode(bytes, decoded);
  decoded.setup = c.setup;  // It goes to the launcher, not to the ranks.
  if (decoded != c || mpifuzz::ParseCase(mpifuzz::PrintCase(c), "printed") != c) std::abort();
  mpifuzz::Planner().Lower(c, c.ranks - 1);
  mpifuzz::TraitFinder().Of(c);
  return 0;
}
