// Any text is either refused with an InputError, or is a case that the rest of mpifuzz can handle.
#include <cstdint>
#include <cstdlib>

#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/case/print.h"
#include "src/plan/planner.h"
#include "src/steer/step_traits.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data,
                                      size_t size) {  // NOLINT(readability-identifier-naming)
  mpifuzz::Case c;
  try {
    c = mpifuzz::ParseCase({reinterpret_cast<const char*>(data), size}, "input");
  } catch (const mpifuzz::InputError&) {
    return 0;
  }
  if (mpifuzz::ParseCase(mpifuzz::PrintCase(c), "printed") != c) std::abort();
  mpifuzz::Planner().Lower(c, c.ranks - 1);
  mpifuzz::TraitFinder().Of(c);
  return 0;
}
