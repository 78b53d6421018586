#pragma once

#include "src/case/case.h"
#include "src/generate/choices.h"
#include "src/generate/swarm.h"

namespace mpifuzz {

// Adds several layouts of one signature, and transfers between them. Needs pack, send or external32 on.
void AddTransfers(const Swarm& swarm, Choices& choices, Case& c);

}  // namespace mpifuzz
