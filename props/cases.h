// RapidCheck generators over mpifuzz's own generator, shrinking with its own reducers.
#pragma once

#include <rapidcheck.h>

#include <ostream>

#include "src/generate/generator.h"

namespace mpifuzz {

// `ranks` 0 gives one or two.
rc::Gen<Case> Cases(const GeneratorOptions& options = {}, int ranks = 0);

// Checks a property with a fixed seed, unless RC_PARAMS is set, and fails the running test with the shrunk
// case.
void CheckProperty(int cases, const rc::Gen<Case>& generator,
                   const std::function<void(const Case&)>& property);

// RapidCheck finds this by name.
void showValue(const Case& c, std::ostream& out);  // NOLINT(readability-identifier-naming)

}  // namespace mpifuzz
