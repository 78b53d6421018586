// What the standard says of a datatype as a whole, computed without expanding it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "src/model/node.h"

namespace mpifuzz {

// Larger sizes and offsets are refused, so that sums of a few never overflow.
constexpr int64_t kMaxMagnitude = int64_t{1} << 60;

struct Bounds {
  int64_t lower = 0, upper = 0;

  int64_t Extent() const { return upper - lower; }
  bool operator==(const Bounds&) const = default;
};

// Libraries disagree on the bounds of some types, and every reading below is accepted for those.
enum class Reading : uint8_t {
  kStandard,     // The text: markers are sticky, empty parts add nothing, the extent is padded.
  kSpans,        // From the lowest to the highest bound of all parts, empty ones too.
  kPaddedSpans,  // The same, padded to the strictest alignment.
};
constexpr int kReadingCount = 3;

struct Shape {
  int64_t bytes = 0;
  int64_t elements = 0;           // A pair counts as two.
  Bounds bounds;                  // Under the reading in force.
  Bounds true_bounds;             // Meaningless if bytes == 0.
  std::optional<Bounds> markers;  // The lowest lb marker and the highest ub marker.
  int alignment = 1;
  int possible_alignment = 1;  // Also counting empty parts, and leaves that no C type stands for.
  int depth = 0;
  bool aligned = true;  // Every entry lies at a multiple of its own alignment.
  bool bounds_agreed = true;
  bool true_bounds_agreed = true;
  bool bounds_follow_a_reading =
      true;  // False where an empty or disputed part leaves no short list of answers.
  bool has_pairs = false;
  bool needs_valid_values = false;     // Holds booleans or long doubles.
  bool needs_external_values = false;  // Also true of leaves that are narrower in external32.

  int64_t Extent() const { return bounds.Extent(); }
};

Shape ShapeOfLeaf(TypeId id);

// `shapes` is indexed by TypeId. The node must break no argument rule, and must not be a kPart.
// Gives nothing if a size or an offset passes kMaxMagnitude.
std::optional<Shape> ShapeOfNode(const Node& node, std::span<const Shape> shapes, Reading reading);

// The bytes that the entries of `count` copies span. Needs products within kMaxMagnitude.
Bounds SpanOfCopies(const Shape& shape, int64_t count);

}  // namespace mpifuzz
