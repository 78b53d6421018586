#pragma once

#include "src/case/capabilities.h"
#include "src/mpi/binding.h"

namespace mpifuzz {

// What the library has, of the optional parts of MPI.
Capabilities Probe(const mpifuzz_binding& binding);

}  // namespace mpifuzz
