// Fresh ranks without a launch: each stays as MPI_Init left it, and its children do the work.
#pragma once

#include "src/wire/control.h"

namespace mpifuzz {

// Returns only in a child, with the number of those before it. Makes the next whenever the rank's `renew` is
// posted, and reaps the last only then, so that its process ID stays its own.
int ForkWorkers(Control& control, int rank, int ranks);

}  // namespace mpifuzz
