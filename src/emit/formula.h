// Finds a C expression for a number that depends on the rank and on loop counters.
#pragma once

#include <span>

#include "src/emit/declarations.h"

namespace mpifuzz {

struct Dimension {
  std::string name;
  Numbers coordinates;  // Rising.
};

struct Formula {
  std::string text;
  enum Form : uint8_t { kAtom, kProduct, kSum } form;
};

// `values` has one for each combination of coordinates, with the last dimension running fastest.
Formula FormulaFor(const Numbers& values, std::span<const Dimension> dimensions, Declarations& declarations);

// Holds for the ranks in `chosen`, and for no other below `ranks`.
std::string ConditionFor(const Numbers& chosen, int ranks);

}  // namespace mpifuzz
