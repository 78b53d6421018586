// Ranks on this machine, which share the driver's memory.
#pragma once

#include "src/launch/link.h"

namespace mpifuzz {

// `coverage` may be null.
std::unique_ptr<Link> StartLocalRanks(const Target& target, const WorldKind& kind, const Coverage* coverage);

}  // namespace mpifuzz
