// Failures that the machine, and not the library, may be to blame for.
#pragma once

#include "src/case/case.h"
#include "src/plan/failure.h"

namespace mpifuzz {

// A kill that repeats is the kernel's, for memory.
bool IsForLackOfMemory(const Failure& failure);

// So little that no way to run it can need a gigabyte, even one that writes out every type's entries.
bool AsksForLittle(const Case& c);

}  // namespace mpifuzz
