// What each of the in-process targets is about.
#pragma once

#include "src/generate/swarm.h"

namespace mpifuzz {

// Throws InputError for an unknown name.
GeneratorOptions SubjectOptions(std::string_view target);

}  // namespace mpifuzz
