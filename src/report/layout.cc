#include "src/report/layout.h"

#include <fmt/format.h>

#include "src/case/print.h"
#include "src/model/entries.h"

namespace mpifuzz {
namespace {

constexpr int64_t kMostElements = 1 << 22, kMostShownElements = 128, kStepsOfOutline = 200;

bool Meet(const ByteRange& a, const ByteRange& b) { return a.offset < b.end() && b.offset < a.end(); }

class Sketch {
 public:
  Sketch(const TypeTable& types, Picture& picture)
      : types_(types), picture_(picture), step_(picture.whole.bytes / kStepsOfOutline + 1) {}

  void Add(const Placed& placed) {
    const Shape& shape = types_.ShapeOf(placed.type);
    if (shape.bytes == 0 || placed.count == 0) return;
    const bool too_many = shape.elements > kMostElements / placed.count;
    const Bounds span = SpanOfCopies(shape, placed.count);
    if (too_many) Cover({placed.offset + span.lower, span.Extent()});
    if (shape.elements > kMostElements) return;
    int64_t first = 0, end = placed.count;
    if (too_many && shape.Extent() > 0) {
      const int64_t from = picture_.window.offset - placed.offset;
      first = std::max<int64_t>((from - shape.true_bounds.upper) / shape.Extent(), 0);
      end = std::min((from + picture_.window.bytes - shape.true_bounds.lower) / shape.Extent() + 1, end);
    }
    for (int64_t item = first; item < end; ++item) {
      int64_t number = 0;
      for (const Run& run : types_.RunsOf(placed.type)) {
        const Leaf& leaf = LeafOf(run.Basic());
        for (int64_t at = 0; at < run.bytes; at += leaf.bytes)
          Add({placed.offset + item * shape.Extent() + run.offset_bytes + at, leaf.bytes}, item, number++,
              leaf);
      }
    }
  }

  // Gives where the next piece starts.
  int64_t AddExternal(const Piece& piece, int64_t offset) {
    const int64_t elements = types_.ShapeOf(piece.type).elements;
    int64_t number = 0;
    ForEachRun(types_, piece.type, piece.count, kMaxMagnitude, [&](const Run& run) {
      const Leaf& leaf = LeafOf(run.Basic());
      const int64_t bytes = int64_t{leaf.bytes} / leaf.scalar_bytes * leaf.external_scalar_bytes;
      for (int64_t at = 0; at < run.bytes; at += leaf.bytes, offset += bytes, ++number)
        Add({offset, bytes}, number / elements, number % elements, leaf);
    });
    return offset;
  }

  void Finish() {
    for (int64_t i = 0; i < std::ssize(covered_); ++i) {
      if (!covered_[i]) continue;
      if (i == 0 || !covered_[i - 1]) picture_.outline.push_back({picture_.whole.offset + i * step_, 0});
      ByteRange& range = picture_.outline.back();
      range.bytes = std::min(range.bytes + step_, picture_.whole.end() - range.offset);
    }
  }

 private:
  void Cover(const ByteRange& range) {
    const int64_t from = range.offset - picture_.whole.offset;
    const int64_t last = std::min((from + range.bytes - 1) / step_, kStepsOfOutline - 1);
    for (int64_t i = std::max<int64_t>(from / step_, 0); i <= last; ++i) covered_[i] = true;
  }

  void Add(const ByteRange& range, int64_t item, int64_t number, const Leaf& leaf) {
    Cover(range);
    if (Meet(range, picture_.window) && std::ssize(picture_.elements) < kMostShownElements)
      picture_.elements.push_back({range, item, number, std::string(leaf.name)});
  }

  const TypeTable& types_;
  Picture& picture_;
  const int64_t step_;
  std::array<bool, kStepsOfOutline> covered_{};
};

std::string NameOfPiece(const TypeTable& types, TypeId type, int64_t count) {
  return fmt::format("{} x {}", count, TreeOf(types, type));
}

std::vector<Placed> LayoutsIn(const Plan& plan, const Buffer& buffer) {
  if (buffer.SizedByLibrary()) return {};
  if (buffer.movement != Buffer::kNone) return {{buffer.origin, buffer.piece.type, buffer.piece.count}};
  std::vector<Placed> layouts;
  // A reduction has a filling for each operand.
  for (const Filling& filling : plan.FillingsOf(buffer)) {
    const auto is_same = [&](const Placed& other) { return other.offset == filling.at.offset; };
    if (layouts.empty() || !(is_same(layouts.back()) || is_same(layouts.front())))
      layouts.push_back(filling.at);
  }
  return layouts;
}

}  // namespace

Picture PictureOfType(const TypeTable& types, TypeId type) {
  constexpr int64_t kWindowBytes = 96;
  const Shape& shape = types.ShapeOf(type);
  const Bounds data = shape.bytes > 0 ? shape.true_bounds : Bounds{};
  const auto [lower, upper] = std::minmax({shape.bounds.lower, shape.bounds.upper, data.lower, data.upper});
  const int64_t start = data.lower - lower < kWindowBytes / 2 ? lower : data.lower;
  Picture picture{
      .caption = fmt::format("One {}: size {}, lower bound {}, extent {}", TreeOf(types, type), shape.bytes,
                             shape.bounds.lower, shape.Extent()),
      .whole = {lower, upper - lower},
      .window = {start, shape.elements > kMostElements ? 0 : std::min(upper - start, kWindowBytes)}};
  Sketch sketch(types, picture);
  sketch.Add({0, type, 1});
  sketch.Finish();
  return picture;
}

Picture PictureOfWrongBytes(const Plan& plan, const Failure& failure) {
  static constexpr std::array kRoles = {"source buffer",   "destination buffer", "packed buffer",
                                        "in-place buffer", "attached buffer",    "file"};
  const TypeTable& types = *plan.types;
  const Buffer& buffer = plan.buffers[plan.OperandsOf(plan.ops[failure.op])[0].ref];
  const Excerpt& excerpt = failure.excerpt;
  const int64_t lower = std::min<int64_t>(excerpt.start, 0);
  Picture picture{.caption = fmt::format("The {}", kRoles[buffer.role]),
                  .whole = {lower, std::max(buffer.bytes, excerpt.start + excerpt.bytes) - lower},
                  .window = {excerpt.start, excerpt.bytes},
                  .expected = {excerpt.expected.begin(), excerpt.expected.begin() + excerpt.bytes},
                  .actual = {excerpt.actual.begin(), excerpt.actual.begin() + excerpt.bytes}};
  Sketch sketch(types, picture);
  std::optional<Placed> nearest;
  for (const Placed& layout : LayoutsIn(plan, buffer)) {
    const Bounds span = SpanOfCopies(types.ShapeOf(layout.type), layout.count);
    if (!nearest || Meet({layout.offset + span.lower, span.Extent()}, {failure.offset, 1})) nearest = layout;
    sketch.Add(layout);
  }
  if (nearest)
    picture.caption += fmt::format(", with {} at byte {}", NameOfPiece(types, nearest->type, nearest->count),
                                   nearest->offset);
  if (buffer.role == Buffer::kPacked && plan.movements[buffer.movement].carrier == Carrier::kExternal32) {
    const Movement& movement = plan.movements[buffer.movement];
    int64_t offset = movement.external_start;
    for (const Buffer& source : std::span(plan.buffers).subspan(movement.first_source, movement.sources)) {
      picture.caption += fmt::format(", with {} in external32 at byte {}",
                                     NameOfPiece(types, source.piece.type, source.piece.count), offset);
      offset = sketch.AddExternal(source.piece, offset);
    }
  }
  sketch.Finish();
  return picture;
}

}  // namespace mpifuzz
