#pragma once

#include <string>

#include "src/case/case.h"

namespace mpifuzz {

// The text form that docs/case-format.md describes. ParseCase gives the same case back.
std::string PrintCase(const Case& c);

// Such as "vector(MPI_INT)".
std::string TreeOf(const TypeTable& types, TypeId id, int levels = 3);

}  // namespace mpifuzz
