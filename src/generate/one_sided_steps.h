// Draws one-sided calls, with their windows and epochs.
#pragma once

#include "src/generate/operation_maker.h"

namespace mpifuzz {

OneSided DrawOneSided(const Swarm& swarm, Choices& choices, const Case& c, OperationMaker& maker);

}  // namespace mpifuzz
