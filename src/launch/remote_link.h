// Ranks on any host, each with an agent. The driver's Control is then a copy, which their letters keep up to
// date.
#pragma once

#include "src/launch/link.h"

namespace mpifuzz {

// `coverage` may be null.
std::unique_ptr<Link> StartRemoteRanks(const Target& target, const WorldKind& kind, const Coverage* coverage);

}  // namespace mpifuzz
