#include "src/model/entries.h"

#include <algorithm>
#include <cstdlib>

namespace mpifuzz {
namespace {

bool Monotonic(std::span<const Run> runs) {
  const auto not_above = [](const Run& a, const Run& b) { return a.offset_bytes + a.bytes > b.offset_bytes; };
  const auto not_below = [&](const Run& a, const Run& b) { return not_above(b, a); };
  return std::ranges::adjacent_find(runs, not_above) == runs.end() ||
         std::ranges::adjacent_find(runs, not_below) == runs.end();
}

// Sets `length` bits from `start`, and says whether one was set before.
bool Claim(std::vector<uint64_t>& bits, int64_t start, int64_t length) {
  uint64_t clash = 0;
  while (length > 0) {
    const int64_t shift = start % 64, taken = std::min(length, 64 - shift);
    const uint64_t mask = ~uint64_t{0} >> (64 - taken) << shift;
    clash |= bits[start / 64] & mask;
    bits[start / 64] |= mask;
    start += taken;
    length -= taken;
  }
  return clash != 0;
}

}  // namespace

bool Overlaps(const TypeTable& types, TypeId type, int64_t count) {
  const Shape& shape = types.ShapeOf(type);
  if (count == 0 || shape.bytes == 0) return false;
  if (std::abs(shape.Extent()) >= shape.true_bounds.Extent()) count = 1;  // The copies cannot meet.
  const Bounds span = SpanOfCopies(shape, count);
  if (shape.bytes * count > span.Extent()) return true;
  if (count == 1 && Monotonic(types.RunsOf(type))) return false;
  std::vector<uint64_t> taken(span.Extent() / 64 + 1);
  bool clash = false;
  ForEachRun(types, type, count, kMaxMagnitude,
             [&](const Run& run) { clash |= Claim(taken, run.offset_bytes - span.lower, run.bytes); });
  return clash;
}

void AppendSignature(const TypeTable& types, TypeId type, int64_t count, Signature& signature) {
  ForEachRun(types, type, count, kMaxMagnitude, [&](const Run& run) {
    if (signature.empty() || signature.back().leaf != run.Listed()) signature.push_back({run.Listed(), 0});
    signature.back().bytes += run.bytes;
  });
}

bool IsPrefix(const Signature& prefix, const Signature& whole) {
  if (prefix.empty()) return true;
  const size_t last = prefix.size() - 1;
  return last < whole.size() && std::equal(prefix.begin(), prefix.end() - 1, whole.begin()) &&
         prefix[last].leaf == whole[last].leaf && prefix[last].bytes <= whole[last].bytes;
}

}  // namespace mpifuzz
