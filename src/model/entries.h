// Questions about the entries of several copies of a type that is small enough to move.
#pragma once

#include <cstdint>
#include <vector>

#include "src/model/type_table.h"

namespace mpifuzz {

// A stretch of the entries of copies of a type without end, counted in bytes of data.
struct Stretch {
  int64_t first = 0, bytes = 0;
};

// Calls visit(Run) for a stretch, in type-map order. Inlined, so that the visitor's state stays in registers.
[[gnu::always_inline]] inline void ForEachRun(const TypeTable& types, TypeId type, Stretch stretch,
                                              auto visit) {
  if (stretch.bytes <= 0) return;
  const std::span<const Run> runs = types.RunsOf(type);
  const int64_t size = types.ShapeOf(type).bytes, extent = types.ShapeOf(type).Extent();
  const auto visit_part = [&](const Run& run, int64_t shift, int64_t bytes) __attribute__((always_inline)) {
    visit(Run{run.offset_bytes + shift, static_cast<int32_t>(bytes), run.basic, run.listed});
  };
  if (runs.size() == 1 && size == extent) return visit_part(runs[0], stretch.first, stretch.bytes);
  int64_t base = stretch.first == 0 ? 0 : stretch.first / size * extent;
  int64_t skipped = stretch.first == 0 ? 0 : stretch.first % size;
  for (int64_t left = stretch.bytes; left > 0; base += extent) {
    if (skipped == 0 && left >= size) {
      for (const Run& run : runs) visit_part(run, base, run.bytes);
      left -= size;
      continue;
    }
    for (auto run = runs.begin(); run != runs.end() && left > 0; ++run) {
      const int64_t skip = std::min<int64_t>(skipped, run->bytes), bytes = std::min(run->bytes - skip, left);
      if (bytes > 0) visit_part(*run, base + skip, bytes);
      skipped -= skip;
      left -= bytes;
    }
  }
}

// The same for the first `limit_bytes` of `count` copies.
void ForEachRun(const TypeTable& types, TypeId type, int64_t count, int64_t limit_bytes, auto visit) {
  ForEachRun(types, type, {0, std::min(limit_bytes, types.ShapeOf(type).bytes * count)}, visit);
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
