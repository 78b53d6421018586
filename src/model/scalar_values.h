// Valid values for leaves that cannot hold any bit pattern, and the external32 form of a scalar.
#pragma once

#include <cstdint>
#include <string_view>

#include "src/model/leaf.h"

namespace mpifuzz {

// The bytes of a scalar that carry its value: 10 of the 16 in an x87 long double.
int ValueBytes(const Leaf& leaf);

// Stores the valid value that belongs at `offset` of a buffer. It also fits external32.
void StoreValidValue(const Leaf& leaf, uint8_t* to, int64_t offset);

// The same value as a C expression of the offset `i`. Not for booleans, whose low byte is `i % 3 == 0`.
std::string_view ValidValueInC(Values values);

// Writes leaf.external_scalar_bytes bytes.
void ToExternal32(const Leaf& leaf, const uint8_t* scalar, uint8_t* external);

}  // namespace mpifuzz
