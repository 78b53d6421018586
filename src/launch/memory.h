// How much memory this process may count on.
#pragma once

#include <cstdint>

namespace mpifuzz {

// The machine's, or the limit of its control group or of a group above it, whichever is least.
int64_t MemoryLimitBytes();

}  // namespace mpifuzz
