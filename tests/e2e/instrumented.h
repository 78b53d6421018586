// Makes the library under test look as if it had been built with sanitizers and coverage.
#pragma once

#include "tests/e2e/support.h"

namespace mpifuzz::e2e {

enum class BuiltBy : uint8_t { kClang, kGcc };

// The options that name a wrapper which links instrumented_layer.c, and plant `faults` in that.
Strings Instrumented(const std::string& faults, BuiltBy compiler = BuiltBy::kClang);

}  // namespace mpifuzz::e2e
