#pragma once

#include <cstdint>

namespace mpifuzz {

// For a signal handler: the offset, in its file, of the innermost instruction outside libc and the executor.
// That is the faulting instruction, or the call of memcpy or abort that led to it. 0 if there is none.
uint64_t FaultSite();

}  // namespace mpifuzz
