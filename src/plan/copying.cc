#include "src/plan/copying.h"

#include <cstring>

namespace mpifuzz {
namespace {

template <int kBytes>
void CopyEnds(uint8_t* to, const uint8_t* from, int32_t bytes) {
  std::memcpy(to, from, kBytes);
  std::memcpy(to + bytes - kBytes, from + bytes - kBytes, kBytes);
}

// Most runs are a few bytes long, where a call of memcpy would cost more than the library's whole transfer.
[[gnu::always_inline]] inline void Copy(uint8_t* to, const uint8_t* from, int32_t bytes) {
  if (bytes < 4) {
    to[0] = from[0];
    to[bytes >> 1] = from[bytes >> 1];
    to[bytes - 1] = from[bytes - 1];
  } else if (bytes <= 8) {
    CopyEnds<4>(to, from, bytes);
  } else if (bytes <= 16) {
    CopyEnds<8>(to, from, bytes);
  } else if (bytes <= 32) {
    CopyEnds<16>(to, from, bytes);
  } else if (bytes <= 64) {
    CopyEnds<32>(to, from, bytes);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

void Gather(const TypeTable& types, TypeId type, Stretch stretch, const uint8_t* origin, uint8_t* row) {
  ForEachRun(types, type, stretch, [&](const Run& run) __attribute__((always_inline)) {
    Copy(row, origin + run.offset_bytes, run.bytes);
    row += run.bytes;
  });
}

void Scatter(const TypeTable& types, TypeId type, Stretch stretch, const uint8_t* row, uint8_t* origin) {
  ForEachRun(types, type, stretch, [&](const Run& run) __attribute__((always_inline)) {
    Copy(origin + run.offset_bytes, row, run.bytes);
    row += run.bytes;
  });
}

}  // namespace mpifuzz
