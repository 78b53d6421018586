// Moves the entries of a type between their places and a row of bytes: the model's own pack and unpack.
#pragma once

#include <cstdint>

#include "src/model/entries.h"

namespace mpifuzz {

// `origin` is the address that MPI would be given, and `row` has the bytes of the stretch.
void Gather(const TypeTable& types, TypeId type, Stretch stretch, const uint8_t* origin, uint8_t* row);
void Scatter(const TypeTable& types, TypeId type, Stretch stretch, const uint8_t* row, uint8_t* origin);

}  // namespace mpifuzz
