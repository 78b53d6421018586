// Looks at the stack of a rank from inside a signal handler.
#pragma once

#include <cstdint>
#include <span>

namespace mpifuzz {

// For a signal handler: the offset, in its file, of the innermost instruction outside libc and the executor.
// That is the faulting instruction, or the call of memcpy or abort that led to it. 0 if there is none.
uint64_t FaultSite();

// Writes a line for each frame between the handler and the executor, and gives the bytes written.
size_t DescribeStack(std::span<char> text);

}  // namespace mpifuzz
