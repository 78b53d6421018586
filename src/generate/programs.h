// Puts steps together into programs, for every theme but Theme::kDatatypes.
#pragma once

#include "src/case/case.h"
#include "src/generate/choices.h"
#include "src/generate/swarm.h"

namespace mpifuzz {

void AddProgram(const GeneratorOptions& options, const Swarm& swarm, Choices& choices, Case& c);

}  // namespace mpifuzz
