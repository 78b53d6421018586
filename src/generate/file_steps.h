// Draws a few accesses to files, through views that they share.
#pragma once

#include "src/generate/operation_maker.h"

namespace mpifuzz {

std::vector<FileAccess> DrawFileAccesses(const Swarm& swarm, Choices& choices, Case& c,
                                         OperationMaker& maker);

}  // namespace mpifuzz
