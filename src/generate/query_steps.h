#pragma once

#include "src/case/case.h"
#include "src/generate/choices.h"
#include "src/generate/swarm.h"

namespace mpifuzz {

// Adds questions about the case's types. With kHuge, first adds types too large to move.
void AddQueries(const Swarm& swarm, Choices& choices, Case& c);

}  // namespace mpifuzz
