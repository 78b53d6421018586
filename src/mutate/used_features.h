// The features that a case uses, so that mutants and stored cases obey --only and --skip as generated ones
// do.
#pragma once

#include "src/case/case.h"
#include "src/generate/features.h"

namespace mpifuzz {

// Without the themes.
Features UsedFeatures(const Case& c);

// Adds what the generators need for the `allowed` ones, even where it is off.
Features WithImplied(Features allowed);

}  // namespace mpifuzz
