// The rules that make a case a valid MPI program. TypeTable::Add checks those of the constructors.
#pragma once

#include <optional>
#include <string>

#include "src/case/case.h"
#include "src/case/program_rules.h"

namespace mpifuzz {

constexpr int kMaxRanks = 128;
constexpr int64_t kMaxTransferBytes = int64_t{64} << 20;
constexpr int64_t kMaxSpanBytes = int64_t{256} << 20;  // All buffers of one side together.
constexpr int64_t kMaxFixedStorageBytes = 32 << 10;    // One stack or static object.
constexpr int kMaxPieces = 16;
constexpr int64_t kMaxEntriesOfType = 64;  // In a join of entries.
constexpr int64_t kMaxCrowd = 100'000;
constexpr int64_t kMaxRuns = 10'000'000;

std::optional<BrokenRule> Validate(const Case& c);

// The bytes, relative to the address given to MPI, that a piece's object covers. They include that address.
// Nothing if they pass the limits.
std::optional<Bounds> ObjectBounds(const TypeTable& types, const Piece& piece);

// Whether the leaves of a source need values of their own, so that its entries must not overlap.
inline bool NeedsMadeValues(const Shape& shape, Carrier carrier) {
  return carrier == Carrier::kExternal32 ? shape.needs_external_values : shape.needs_valid_values;
}

}  // namespace mpifuzz
