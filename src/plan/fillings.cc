#include "src/plan/fillings.h"

#include <cstring>

#include "src/model/scalar_values.h"
#include "src/plan/copying.h"

namespace mpifuzz {
namespace {

// Larger buffers of dense types are never laid out whole. They then cost no memory beside themselves.
constexpr int64_t kWindowBytes = 256 << 10;

int64_t BytesOf(const TypeTable& types, const Placed& placed) {
  return placed.part ? placed.part->bytes : placed.count * types.ShapeOf(placed.type).bytes;
}

Stretch StretchOf(const TypeTable& types, const Placed& placed, int64_t limit_bytes = kMaxMagnitude) {
  return {placed.part ? placed.part->first : 0, std::min(limit_bytes, BytesOf(types, placed))};
}

// Calls visit(offset in the object, bytes) for the entries.
void ForEachRange(const TypeTable& types, const Placed& placed, auto visit) {
  ForEachRun(types, placed.type, StretchOf(types, placed),
             [&](const Run& run) { visit(placed.offset + run.offset_bytes, run.bytes); });
}

void AddUnwritten(const Plan& plan, const Buffer& buffer, Bounds within, std::vector<Bounds>& ranges) {
  std::vector<Bounds> written = {{within.upper, within.upper}};
  for (const Filling& filling : plan.FillingsOf(buffer)) {
    if (filling.effect != Filling::kCopy) continue;
    ForEachRange(*plan.types, filling.at,
                 [&](int64_t offset, int32_t bytes) { written.push_back({offset, offset + bytes}); });
  }
  std::ranges::sort(written, {}, &Bounds::lower);
  for (const Bounds& range : written) {
    if (range.lower > within.lower) ranges.push_back({within.lower, range.lower});
    within.lower = std::max(within.lower, range.upper);
  }
}

bool NeedsValues(const TypeTable& types, const Placed& placed, const Contents& contents) {
  return contents.numbers.modulus != 0 || types.ShapeOf(placed.type).needs_valid_values;
}

// Calls visit(offset in the object, offset among the entries, basic type) for each scalar in the first bytes.
void ForEachScalar(const TypeTable& types, const Placed& placed, int64_t limit_bytes, auto visit) {
  int64_t done = 0;
  ForEachRun(types, placed.type, placed.count, limit_bytes, [&](const Run& run) {
    for (int at = 0; at < run.bytes; at += LeafOf(run.Basic()).scalar_bytes)
      visit(placed.offset + run.offset_bytes + at, done + at, run.Basic());
    done += run.bytes;
  });
}

// For entries that rise.
Bounds SpanOfPart(const TypeTable& types, const Placed& placed) {
  Bounds span{INT64_MAX, 0};
  ForEachRange(types, placed, [&](int64_t offset, int32_t bytes) {
    span = {std::min(span.lower, offset - placed.offset), offset - placed.offset + bytes};
  });
  return span;
}

bool HasMadeValue(TypeId basic, const Contents& contents) {
  return contents.numbers.modulus != 0 || NeedsMadeValues(LeafOf(basic).values, false);
}

void StoreValue(TypeId basic, const Contents& contents, int64_t offset, uint8_t* to) {
  if (contents.numbers.modulus != 0) {
    StoreNumber(basic, to, contents.numbers.At(offset + contents.salt));
  } else if (HasMadeValue(basic, contents)) {
    StoreValidValue(LeafOf(basic), to, offset);
  }
}

bool IsRowOfBytes(const TypeTable& types, const Placed& placed, const Contents& contents) {
  const Shape& shape = types.ShapeOf(placed.type);
  if (placed.part) return false;
  return placed.count == 0 || (!NeedsValues(types, placed, contents) && shape.bytes == shape.Extent() &&
                               types.RunsOf(placed.type).size() == 1);
}

bool FitsWindows(const Plan& plan, const Buffer& buffer) {
  return buffer.bytes > kWindowBytes && buffer.role != Buffer::kInPlace && buffer.role != Buffer::kFile &&
         std::ranges::all_of(plan.FillingsOf(buffer), [&](const Filling& filling) {
           if (filling.effect == Filling::kOwn) return !NeedsValues(*plan.types, filling.at, buffer.contents);
           return filling.effect == Filling::kCopy && IsRowOfBytes(*plan.types, filling.at, {}) &&
                  IsRowOfBytes(*plan.types, filling.from, filling.contents);
         });
}

}  // namespace

void Fillings::ForEachMadeValue(const Plan& plan, const Buffer& buffer,
                                const std::function<void(int64_t, TypeId)>& visit) {
  for (const Filling& filling : plan.FillingsOf(buffer)) {
    if (filling.effect != Filling::kOwn || !NeedsValues(*plan.types, filling.at, buffer.contents)) continue;
    ForEachScalar(*plan.types, filling.at, kMaxMagnitude,
                  [&](int64_t offset, int64_t /*place*/, TypeId basic) {
                    if (HasMadeValue(basic, buffer.contents)) visit(offset, basic);
                  });
  }
}

// The entries that a filling takes, end to end.
std::span<uint8_t> Fillings::Stream(const TypeTable& types, const Filling& filling,
                                    std::vector<uint8_t>& storage) {
  const Placed& from = filling.from;
  const int64_t bytes = BytesOf(types, from);
  uint8_t* const stream = Room(storage, bytes);
  if (bytes == 0) return {};
  // The copies of a filetype may reach far beyond the part that is read.
  const Bounds span =
      from.part ? SpanOfPart(types, from) : SpanOfCopies(types.ShapeOf(from.type), from.count);
  const Bytes object = pattern_.From(filling.contents.salt + from.offset + span.lower, span.Extent());
  Gather(types, from.type, StretchOf(types, from), object.data() - span.lower, stream);
  if (NeedsValues(types, from, filling.contents)) {
    ForEachScalar(types, from, kMaxMagnitude, [&](int64_t offset, int64_t place, TypeId basic) {
      StoreValue(basic, filling.contents, offset, stream + place);
    });
  }
  return {stream, static_cast<size_t>(bytes)};
}

Bytes Fillings::Whole(const Plan& plan, const Buffer& buffer, When when) {
  const TypeTable& types = *plan.types;
  uint8_t* const image = Room(image_, buffer.bytes);
  if (buffer.HasData()) {
    std::ranges::copy(pattern_.From(buffer.contents.salt, buffer.bytes), image);
    ForEachMadeValue(plan, buffer, [&](int64_t offset, TypeId basic) {
      StoreValue(basic, buffer.contents, offset, image + offset);
    });
  } else {
    std::memset(image, kBufferPoison, buffer.bytes);
  }
  const std::span<const Filling> fillings = plan.FillingsOf(buffer);
  for (auto filling = fillings.begin(); when == When::kAfter && filling != fillings.end(); ++filling) {
    if (filling->effect != Filling::kCopy) continue;
    const std::span<uint8_t> stream = Stream(types, *filling, stream_);
    while (filling + 1 != fillings.end() && filling[1].effect == Filling::kCombine) {
      ++filling;
      if (stream.empty()) continue;
      Combine(filling->op, types.RunsOf(filling->at.type)[0].Listed(), stream,
              Stream(types, *filling, operand_).data());
    }
    const Placed& at = filling->at;
    Scatter(types, at.type, StretchOf(types, at, std::ssize(stream)), stream.data(), image + at.offset);
  }
  return {image, static_cast<size_t>(buffer.bytes)};
}

void Fillings::InWindows(const Plan& plan, const Buffer& buffer, When when, const Visit& visit) {
  struct Row {
    int64_t start, bytes, salt;
  };
  const TypeTable& types = *plan.types;
  std::vector<Row> rows;
  if (buffer.HasData()) rows.push_back({0, buffer.bytes, buffer.contents.salt});
  for (const Filling& filling : plan.FillingsOf(buffer)) {
    if (when == When::kBefore || filling.effect != Filling::kCopy || BytesOf(types, filling.from) == 0)
      continue;
    const auto start = [&](const Placed& placed) {
      return placed.offset + types.RunsOf(placed.type)[0].offset_bytes;
    };
    rows.push_back(
        {start(filling.at), BytesOf(types, filling.from), filling.contents.salt + start(filling.from)});
  }
  std::ranges::sort(rows, {}, &Row::start);
  rows.push_back({buffer.bytes, 0, 0});
  const uint8_t* const poison =
      static_cast<uint8_t*>(std::memset(Room(image_, kWindowBytes), kBufferPoison, kWindowBytes));
  int64_t at = 0;
  for (const Row& row : rows) {
    while (at < row.start + row.bytes) {
      const bool in_gap = at < row.start;
      const int64_t bytes = std::min(kWindowBytes, (in_gap ? row.start : row.start + row.bytes) - at);
      if (!visit(at, in_gap ? Bytes(poison, bytes) : pattern_.From(row.salt + at - row.start, bytes))) return;
      at += bytes;
    }
  }
}

void Fillings::ForEachStretch(const Plan& plan, const Buffer& buffer, When when, const Visit& visit) {
  if (FitsWindows(plan, buffer)) return InWindows(plan, buffer, when, visit);
  visit(0, Whole(plan, buffer, when));
}

std::vector<Bounds> Fillings::FreeRanges(const Plan& plan, const Buffer& buffer) {
  const TypeTable& types = *plan.types;
  std::vector<Bounds> ranges;
  for (const Filling& filling : plan.FillingsOf(buffer)) {
    const Placed& at = filling.at;
    if (filling.effect == Filling::kAnything) {
      ForEachRange(types, at,
                   [&](int64_t offset, int32_t bytes) { ranges.push_back({offset, offset + bytes}); });
    } else if (filling.effect == Filling::kUnwritten) {
      AddUnwritten(plan, buffer, {at.offset, at.offset + BytesOf(types, at)}, ranges);
    } else if (filling.effect == Filling::kCopy && types.ShapeOf(at.type).needs_valid_values) {
      ForEachScalar(types, at, BytesOf(types, filling.from),
                    [&](int64_t offset, int64_t /*place*/, TypeId basic) {
                      const Leaf& leaf = LeafOf(basic);
                      if (ValueBytes(leaf) < leaf.scalar_bytes)
                        ranges.push_back({offset + ValueBytes(leaf), offset + leaf.scalar_bytes});
                    });
    }
  }
  return ranges;
}

}  // namespace mpifuzz
