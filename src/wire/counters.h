// How much work was done.
#pragma once

#include <array>
#include <cstdint>

#include "src/plan/calls.h"

namespace mpifuzz {

struct Counters {
  int64_t inapplicable = 0;  // Cases left because the library reads a disputed extent otherwise.
  int64_t transfers = 0;     // A message, or a pack and its unpack, whose bytes were all compared.
  int64_t payload_bytes = 0;
  std::array<std::array<int64_t, kFormCount>, kFunctionCount> calls{};

  int64_t Commits() const { return calls[static_cast<int>(Function::kType_commit)][0]; }

  Counters& operator+=(const Counters& other) {
    inapplicable += other.inapplicable;
    transfers += other.transfers;
    payload_bytes += other.payload_bytes;
    for (int function = 0; function < kFunctionCount; ++function) {
      for (int form = 0; form < kFormCount; ++form) calls[function][form] += other.calls[function][form];
    }
    return *this;
  }
};

}  // namespace mpifuzz
