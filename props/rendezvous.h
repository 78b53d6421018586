// A second opinion on deadlock: plays the plans of all ranks on a library that buffers nothing.
#pragma once

#include <string>

#include "src/case/case.h"

namespace mpifuzz {

// Says which rank is stuck where, or gives "". It follows the sends, receives, waits and barriers on
// MPI_COMM_WORLD, so it leaves out the steps on other communicators, and those whose course depends on
// timing.
std::string DeadlockIn(const Case& c);

}  // namespace mpifuzz
