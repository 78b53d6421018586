#include "src/model/shape.h"

#include <algorithm>

#include "src/model/blocks.h"

namespace mpifuzz {
namespace {

// C has no complex type of half precision to tell us its alignment, so no padding around one is asserted.
constexpr int kAboveAnyAlignment = 32;

void Cover(std::optional<Bounds>& hull, Bounds more) {
  hull = hull ? Bounds{std::min(hull->lower, more.lower), std::max(hull->upper, more.upper)} : more;
}

Bounds Padded(Bounds bounds, int alignment) {
  return {bounds.lower, bounds.upper + (-bounds.Extent() & (alignment - 1))};
}

// Gathers the copies of a node's children. Only the outermost copies matter for bounds.
class ShapeBuilder {
 public:
  bool overflowed() const { return overflowed_; }

  int64_t Times(int64_t a, int64_t b) { return Checked(static_cast<__int128>(a) * b); }

  // The offsets of `count` things that lie `step` apart, starting from each of `starts`.
  Bounds Repeat(Bounds starts, int64_t count, int64_t step) {
    if (count <= 1) return starts;
    offset_bits_ |= step;
    const int64_t reach = Times(count - 1, step);
    return {Checked(starts.lower + std::min<int64_t>(reach, 0)),
            Checked(starts.upper + std::max<int64_t>(reach, 0))};
  }

  Bounds At(int64_t offset) {
    offset_bits_ = offset;
    return {offset, offset};
  }

  // `offsets` comes from At and Repeat.
  void Add(const Shape& child, int64_t copies, Bounds offsets) {
    shape_.depth = std::max(shape_.depth, child.depth + 1);
    alignment_if_empty_ = std::max(alignment_if_empty_, child.possible_alignment);
    if (copies == 0) return;
    shape_.possible_alignment = std::max(shape_.possible_alignment, child.possible_alignment);
    const auto shifted = [&](Bounds b) {
      return Bounds{Checked(b.lower + offsets.lower), Checked(b.upper + offsets.upper)};
    };
    Cover(spans_, shifted(child.bounds));
    if (child.markers) Cover(shape_.markers, shifted(*child.markers));
    if (!child.bounds_agreed || child.bytes == 0) shape_.bounds_follow_a_reading = false;
    if (!child.true_bounds_agreed || !shape_.bounds_follow_a_reading) shape_.true_bounds_agreed = false;
    if (child.bytes == 0) return;
    Cover(entries_, shifted(child.true_bounds));
    shape_.bytes = Checked(shape_.bytes + Times(copies, child.bytes));
    shape_.elements = Checked(shape_.elements + Times(copies, child.elements));
    shape_.alignment = std::max(shape_.alignment, child.alignment);
    shape_.aligned &= child.aligned && (offset_bits_ & (child.alignment - 1)) == 0;
    shape_.has_pairs |= child.has_pairs;
    shape_.needs_valid_values |= child.needs_valid_values;
    shape_.needs_external_values |= child.needs_external_values;
  }

  // For constructors whose bounds follow from their parts.
  Shape Finish(bool is_struct, Reading reading) {
    Shape shape = FinishEntries();
    const Bounds spans = spans_.value_or(Bounds{}), padded = Padded(spans, shape.alignment);
    const Bounds standard = shape.markers.value_or(Padded(shape.true_bounds, shape.alignment));
    const bool padding_unknown = shape.possible_alignment > shape.alignment &&
                                 (standard.Extent() | spans.Extent()) % shape.possible_alignment != 0;
    if (shape.bytes == 0 || (padding_unknown && (is_struct || !shape.markers)) ||
        (is_struct && spans.Extent() < 0))
      shape.bounds_follow_a_reading = false;
    if (!shape.bounds_follow_a_reading) {
      shape.bounds_agreed = false;
    } else if (shape.markers) {
      shape.bounds_agreed = standard == spans && (!is_struct || standard == padded);
    } else {
      shape.bounds_agreed = standard == (is_struct && shape.aligned ? padded : spans);
    }
    const bool by_the_text = shape.bounds_agreed || reading == Reading::kStandard;
    shape.bounds = by_the_text ? standard : reading == Reading::kSpans ? spans : padded;
    return shape;
  }

  // For constructors that set their own markers.
  Shape FinishMarked(Bounds markers, bool agreed) {
    Shape shape = FinishEntries();
    shape.markers = shape.bounds = {Checked(markers.lower), Checked(markers.upper)};
    shape.bounds_agreed = shape.bounds_follow_a_reading = agreed;
    return shape;
  }

  int64_t Checked(__int128 value) {
    if (value >= -kMaxMagnitude && value <= kMaxMagnitude) return static_cast<int64_t>(value);
    overflowed_ = true;
    return 0;
  }

 private:
  Shape FinishEntries() {
    shape_.true_bounds = entries_.value_or(Bounds{});
    if (!entries_) {
      shape_.true_bounds_agreed = false;
      shape_.possible_alignment = alignment_if_empty_;
    }
    return shape_;
  }

  Shape shape_;
  std::optional<Bounds> entries_, spans_;
  int64_t offset_bits_ = 0;  // The offsets and steps since At, or-ed: their common alignment.
  int alignment_if_empty_ = 1;
  bool overflowed_ = false;
};

Shape ShapeOfArray(const Node& node, const Shape& child, ShapeBuilder& builder) {
  for (const int64_t size : node.sizes) builder.Checked(size);
  if (builder.overflowed()) return {};
  const std::vector<Axis> axes = AxesOf(node);
  int64_t copies = 1, cells = 1, first = 0, last = 0;
  for (const Axis& axis : axes) {
    cells = builder.Times(cells, axis.size);
    copies = builder.Times(copies, axis.Selected());
    if (copies == 0) continue;
    first = builder.Times(first, axis.size) + axis.first;
    last = builder.Times(last, axis.size) + axis.Last();
  }
  const int64_t extent = child.Extent(), a = builder.Times(first, extent), b = builder.Times(last, extent);
  builder.At(last > 0 ? extent : 0);
  builder.Add(child, copies, {std::min(a, b), std::max(a, b)});
  return builder.FinishMarked({0, builder.Times(cells, extent)}, child.bounds_agreed && child.bytes > 0);
}

Shape Build(const Node& node, std::span<const Shape> shapes, Reading reading, ShapeBuilder& builder) {
  if (IsListed(node)) {
    for (size_t i = 0; i < node.displacements.size(); ++i) {
      const Shape& child = shapes[Index(ChildAt(node, i))];
      const int64_t copies = BlocklengthAt(node, i),
                    unit = CountsExtents(node.constructor) ? child.Extent() : 1;
      const Bounds start = builder.At(builder.Times(node.displacements[i], unit));
      builder.Add(child, copies, builder.Repeat(start, copies, child.Extent()));
    }
    Shape shape = builder.Finish(node.constructor == Constructor::kStruct, reading);
    if (!node.children.empty())
      shape.depth = std::max(shape.depth, shapes[Index(node.children[0])].depth + 1);
    return shape;
  }
  Shape child = shapes[Index(node.children[0])];
  if (IsArray(node.constructor)) return ShapeOfArray(node, child, builder);
  if (node.constructor == Constructor::kDup) {
    ++child.depth;
    return child;
  }
  if (node.constructor == Constructor::kResized) {
    builder.Add(child, 1, builder.At(0));
    Shape shape =
        builder.FinishMarked({node.lb, builder.Checked(node.lb) + builder.Checked(node.extent)}, true);
    shape.true_bounds_agreed = child.true_bounds_agreed;
    return shape;
  }
  const bool strided = IsStrided(node);
  const int64_t blocks = strided ? node.count : 1, length = strided ? node.blocklength : node.count;
  const int64_t stride = builder.Times(node.stride, CountsExtents(node.constructor) ? child.Extent() : 1);
  const Bounds starts = builder.Repeat(builder.At(0), blocks, stride);
  builder.Add(child, builder.Times(blocks, length), builder.Repeat(starts, length, child.Extent()));
  return builder.Finish(false, reading);
}

}  // namespace

Shape ShapeOfLeaf(TypeId id) {
  const Leaf& leaf = LeafOf(id);
  return {
      .bytes = leaf.bytes,
      .elements = leaf.IsPair() ? 2 : 1,
      .bounds = {0, leaf.extent_bytes},
      .true_bounds = {0, leaf.IsPair() ? leaf.second_offset + LeafOf(leaf.second).bytes : leaf.bytes},
      .alignment = leaf.alignment,
      .possible_alignment = id == TypeId::kCOMPLEX4 ? kAboveAnyAlignment : leaf.alignment,
      .has_pairs = leaf.IsPair(),
      .needs_valid_values = NeedsMadeValues(leaf.values, false),
      .needs_external_values = NeedsMadeValues(leaf.values, true),
  };
}

std::optional<Shape> ShapeOfNode(const Node& node, std::span<const Shape> shapes, Reading reading) {
  ShapeBuilder builder;
  const Shape shape = Build(node, shapes, reading, builder);
  return builder.overflowed() ? std::nullopt : std::optional(shape);
}

Bounds SpanOfCopies(const Shape& shape, int64_t count) {
  if (count == 0 || shape.bytes == 0) return {};
  const int64_t reach = (count - 1) * shape.Extent();
  return {shape.true_bounds.lower + std::min<int64_t>(reach, 0),
          shape.true_bounds.upper + std::max<int64_t>(reach, 0)};
}

}  // namespace mpifuzz
