// Draws communicators.
#pragma once

#include "src/case/groups.h"
#include "src/generate/choices.h"
#include "src/generate/swarm.h"

namespace mpifuzz {

struct DrawnComm {
  Comm comm;
  Groups groups;
};

// A few levels below the world. A thread's can use neither MPI_COMM_SELF nor shared-memory splits.
DrawnComm DrawComm(const Swarm& swarm, Choices& choices, int ranks, bool with_topology, bool for_thread);

}  // namespace mpifuzz
