// Questions about the entries of several copies of a type that is small enough to move.
#pragma once

#include <cstdint>
#include <vector>

#include "src/model/type_table.h"

namespace mpifuzz {

// Calls visit(Run) for the first `limit_bytes` of `count` copies, in type-map order.
template <class Visit>
void ForEachRun(const TypeTable& types, TypeId type, int64_t count, int64_t limit_bytes, Visit visit) {
  const Shape& shape = types.ShapeOf(type);
  int64_t left = std::min(limit_bytes, shape.bytes * count);
  if (left <= 0) return;
  const std::span<const Run> runs = types.RunsOf(type);
  const int64_t extent = shape.Extent();
  if (runs.size() == 1 && shape.bytes == extent) {
    visit(Run{runs[0].offset_bytes, static_cast<int32_t>(left), runs[0].basic, runs[0].listed});
    return;
  }
  int64_t base = 0;
  for (; left >= shape.bytes; left -= shape.bytes, base += extent) {
    for (const Run& run : runs) visit(Run{base + run.offset_bytes, run.bytes, run.basic, run.listed});
  }
  for (auto run = runs.begin(); left > 0; left -= run++->bytes) {
    const auto bytes = static_cast<int32_t>(std::min<int64_t>(run->bytes, left));
    visit(Run{base + run->offset_bytes, bytes, run->basic, run->listed});
  }
}

// A stretch of the entries of copies of a type without end, counted in bytes of data.
struct Stretch {
  int64_t first = 0, bytes = 0;
};

// Calls visit(offset, bytes) for the pieces of a stretch, in type-map order.
void ForEachPieceOf(const TypeTable& types, TypeId type, Stretch stretch, auto visit) {
  if (stretch.bytes <= 0) return;
  const Shape& shape = types.ShapeOf(type);
  const int64_t base = stretch.first / shape.bytes * shape.Extent();
  int64_t skipped = stretch.first % shape.bytes;
  const int64_t end = skipped + stretch.bytes;
  ForEachRun(types, type, end / shape.bytes + 1, end, [&](const Run& run) {
    const int64_t skip = std::min<int64_t>(skipped, run.bytes);
    skipped -= skip;
    if (skip < run.bytes) visit(base + run.offset_bytes + skip, static_cast<int32_t>(run.bytes - skip));
  });
}

// Whether two entries of `count` copies share a byte.
bool Overlaps(const TypeTable& types, TypeId type, int64_t count);

// A sequence of leaves, run-length encoded. A pair is one leaf.
struct SignatureRun {
  TypeId leaf;
  int64_t bytes;

  bool operator==(const SignatureRun&) const = default;
};
using Signature = std::vector<SignatureRun>;

void AppendSignature(const TypeTable& types, TypeId type, int64_t count, Signature& signature);
bool IsPrefix(const Signature& prefix, const Signature& whole);

}  // namespace mpifuzz
