#include "src/plan/images.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "src/case/validate.h"
#include "src/model/scalar_values.h"
#include "src/plan/copying.h"

namespace mpifuzz {
namespace {

// Calls visit(offset in the object, basic type) for each scalar in the first `limit_bytes` of a piece.
void ForEachScalar(const Plan& plan, const Buffer& buffer, int64_t limit_bytes, auto visit) {
  ForEachRun(*plan.types, buffer.piece.type, buffer.piece.count, limit_bytes, [&](const Run& run) {
    const Leaf& leaf = LeafOf(run.Basic());
    for (int at = 0; at < run.bytes; at += leaf.scalar_bytes)
      visit(buffer.origin + run.offset_bytes + at, leaf);
  });
}

bool HasMadeValues(const Plan& plan, const Buffer& source) {
  return NeedsMadeValues(plan.types->ShapeOf(source.piece.type), plan.movements[source.movement].carrier);
}

void VisitMadeValues(const Plan& plan, const Buffer& source, auto visit) {
  const bool external = plan.movements[source.movement].carrier == Carrier::kExternal32;
  ForEachScalar(plan, source, kMaxMagnitude, [&](int64_t offset, const Leaf& leaf) {
    if (NeedsMadeValues(leaf.values, external)) visit(offset, leaf);
  });
}

}  // namespace

void Images::Reset(const Plan& plan) {
  plan_ = &plan;
  streamed_movement_ = -1;
  made_source_ = nullptr;
}

void Images::ForEachMadeValue(const Buffer& source, const std::function<void(int64_t, TypeId)>& visit) const {
  if (source.movement == Buffer::kNone) return Fillings::ForEachMadeValue(*plan_, source, visit);
  if (!HasMadeValues(*plan_, source)) return;
  VisitMadeValues(*plan_, source,
                  [&](int64_t offset, const Leaf& leaf) { visit(offset, TypeId(&leaf - kLeaves.data())); });
}

Bytes Images::Source(const Buffer& buffer) {
  const Bytes pattern = pattern_.From(buffer.contents.salt, buffer.bytes);
  if (!HasMadeValues(*plan_, buffer)) return pattern;
  uint8_t* const image = Room(source_, buffer.bytes);
  if (std::exchange(made_source_, &buffer) != &buffer) {
    std::ranges::copy(pattern, image);
    VisitMadeValues(*plan_, buffer,
                    [&](int64_t offset, const Leaf& leaf) { StoreValidValue(leaf, image + offset, offset); });
  }
  return {image, pattern.size()};
}

// The entries of all sources, end to end.
Bytes Images::Stream(int32_t index) {
  const Movement& movement = plan_->movements[index];
  if (streamed_movement_ != index) {
    streamed_movement_ = index;
    uint8_t* to = Room(stream_, movement.bytes);
    for (const Buffer& source : std::span(plan_->buffers).subspan(movement.first_source, movement.sources)) {
      const int64_t bytes = BytesOf(*plan_->types, source.piece);
      Gather(*plan_->types, source.piece.type, {0, bytes}, Source(source).data() + source.origin, to);
      to += bytes;
    }
  }
  return Bytes(stream_).first(movement.bytes);
}

Bytes Images::Expected(const Buffer& buffer) {
  if (buffer.role == Buffer::kSource) return Source(buffer);
  Bytes stream = Stream(buffer.movement);
  stream = stream.subspan(std::min<size_t>(buffer.stream_start, stream.size()));
  uint8_t* const image = Room(result_, buffer.bytes);
  std::memset(image, kBufferPoison, buffer.bytes);
  const int64_t bytes = std::min(std::ssize(stream), BytesOf(*plan_->types, buffer.piece));
  Scatter(*plan_->types, buffer.piece.type, {0, bytes}, stream.data(), image + buffer.origin);
  return {image, static_cast<size_t>(buffer.bytes)};
}

void Images::ForEachExternalScalar(int32_t index,
                                   const std::function<void(const Leaf&, const uint8_t*)>& visit) {
  const Movement& movement = plan_->movements[index];
  const uint8_t* scalar = Stream(index).data();
  for (const Buffer& source : std::span(plan_->buffers).subspan(movement.first_source, movement.sources)) {
    ForEachScalar(*plan_, source, kMaxMagnitude, [&](int64_t /*offset*/, const Leaf& leaf) {
      visit(leaf, scalar);
      scalar += leaf.scalar_bytes;
    });
  }
}

Bytes Images::External(int32_t index) {
  const Movement& movement = plan_->movements[index];
  // No scalar is wider in external32 than in memory.
  uint8_t* const image = Room(result_, movement.external_start + movement.bytes);
  uint8_t* to = std::fill_n(image, movement.external_start, kBufferPoison);
  ForEachExternalScalar(index, [&](const Leaf& leaf, const uint8_t* scalar) {
    ToExternal32(leaf, scalar, to);
    to += leaf.external_scalar_bytes;
  });
  return {image, to};
}

std::vector<Bounds> Images::FreeRanges(const Buffer& buffer) {
  if (buffer.movement == Buffer::kNone) return Fillings::FreeRanges(*plan_, buffer);
  std::vector<Bounds> ranges;
  const Movement& movement = plan_->movements[buffer.movement];
  if (buffer.role == Buffer::kPacked) {
    int64_t at = movement.external_start;
    ForEachExternalScalar(buffer.movement, [&](const Leaf& leaf, const uint8_t* scalar) {
      if (leaf.values == Values::kBoolean && *scalar != 0)
        ranges.push_back({at, at + leaf.external_scalar_bytes});
      at += leaf.external_scalar_bytes;
    });
  } else if (buffer.role == Buffer::kDestination &&
             plan_->types->ShapeOf(buffer.piece.type).needs_valid_values) {
    ForEachScalar(*plan_, buffer, movement.bytes - buffer.stream_start,
                  [&](int64_t offset, const Leaf& leaf) {
                    if (ValueBytes(leaf) < leaf.scalar_bytes)
                      ranges.push_back({offset + ValueBytes(leaf), offset + leaf.scalar_bytes});
                  });
  }
  return ranges;
}

}  // namespace mpifuzz
