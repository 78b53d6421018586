#include "src/emit/buffer_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "src/model/scalar_values.h"

namespace mpifuzz {
namespace {

constexpr int64_t kWindowBytes = 16, kMaxWholeBytesOfFailure = 48, kMaxListedBytes = 2048;

struct Progression {
  int64_t first, last, step;
};

// Splits the sequence into stretches of rising, evenly spaced values.
std::vector<Progression> Progressions(const std::vector<int64_t>& values) {
  std::vector<Progression> found;
  for (size_t first = 0, last = 0; first < values.size(); first = ++last) {
    const int64_t step =
        first + 1 < values.size() ? std::max<int64_t>(values[first + 1] - values[first], 1) : 1;
    while (last + 1 < values.size() && values[last + 1] - values[last] == step) ++last;
    found.push_back({values[first], values[last], step});
  }
  return found;
}

Lines LoopsOver(const std::vector<int64_t>& offsets, const std::string& statement) {
  std::map<std::pair<int64_t, int64_t>, std::vector<int64_t>> starts;  // By length and step.
  for (const Progression& inner : Progressions(offsets))
    starts[{inner.last - inner.first, inner.step}].push_back(inner.first);
  Lines lines;
  for (const auto& [shape, firsts] : starts) {
    const auto [length, step] = shape;
    for (const Progression& outer : Progressions(firsts)) {
      if (outer.first == outer.last) {
        lines.push_back(fmt::format("for (long i = {}; i <= {}; i += {}) {}", outer.first,
                                    outer.first + length, step, statement));
        continue;
      }
      lines.push_back(
          fmt::format("for (long j = {}; j <= {}; j += {})", outer.first, outer.last, outer.step));
      lines.push_back(fmt::format("  for (long i = j; i <= j + {}; i += {}) {}", length, step, statement));
    }
  }
  return lines;
}

// Runs `statement` with `i` at each offset, in few loops: by address, or by place within each `period`.
void ForOffsets(std::vector<int64_t> offsets, int64_t period, const std::string& statement, Lines& lines) {
  std::ranges::sort(offsets);
  const Lines by_address = LoopsOver(offsets, statement);
  std::ranges::sort(offsets, {},
                    [=](int64_t at) { return std::pair(at % std::max<int64_t>(std::abs(period), 1), at); });
  const Lines by_place = LoopsOver(offsets, statement);
  Append(lines, by_place.size() < by_address.size() ? by_place : by_address);
}

}  // namespace

BufferCode::BufferCode(const Plan& plan, Names& names, std::optional<int32_t> guarded)
    : plan_(plan), names_(names), guarded_(guarded) {
  images_.Reset(plan);
}

void BufferCode::Allocate(int32_t index, int rank, const std::string& bytes, Lines& lines) {
  const Buffer& buffer = plan_.buffers[index];
  const std::string& name = names_.OfBuffer(index);
  sizes_[index] = bytes;
  if (index == guarded_) {
    lines.push_back(fmt::format("unsigned char *zone = malloc({} + {}), *{} = zone + {};", bytes,
                                2 * kGuardBytes, name, kGuardBytes));
    lines.push_back(fmt::format("memset(zone, {:#x}, {} + {});", kBufferPoison, bytes, 2 * kGuardBytes));
    allocations_.emplace_back(rank, "zone");
  } else if (buffer.piece.storage == Storage::kHeap) {
    lines.push_back(fmt::format("unsigned char *{} = malloc({});", name, bytes));
    allocations_.emplace_back(rank, name);
  } else {
    lines.push_back(fmt::format("{}long double {}_object[{}];",
                                buffer.piece.storage == Storage::kStatic ? "static " : "", name,
                                buffer.bytes / 16 + 1));
    lines.push_back(fmt::format("unsigned char *{0} = (unsigned char *){0}_object;", name));
  }
}

void BufferCode::FillSource(int32_t index, Lines& lines) {
  const Buffer& buffer = plan_.buffers[index];
  const std::string& name = names_.OfBuffer(index);
  const std::string i = buffer.salt == 0 ? "i" : fmt::format("(i + {})", buffer.salt);
  lines.push_back(fmt::format("for (long i = 0; i < {}; i++) {}[i] = {};", buffer.bytes, name,
                              fmt::format(kPatternInC, i)));

  std::map<std::pair<Values, int>, std::vector<int64_t>> offsets;
  images_.ForEachMadeValue(
      buffer, [&](int64_t at, const Leaf& leaf) { offsets[{leaf.values, ValueBytes(leaf)}].push_back(at); });
  for (const auto& [kind, at] : offsets) {
    const auto [values, bytes] = kind;
    ForOffsets(at, plan_.types->ShapeOf(buffer.piece.type).Extent(),
               values == Values::kBoolean
                   ? fmt::format("memset({0} + i, 0, {1}), {0}[i] = i % 3 == 0;", name, bytes)
                   : fmt::format("memcpy({} + i, &{}, {});", name, ValidValueInC(values), bytes),
               lines);
  }
}

void BufferCode::Prepare(const Op& op, Lines& lines) {
  const auto operands = plan_.OperandsOf(op);
  const int32_t index = operands[0].ref;
  const Buffer& buffer = plan_.buffers[index];
  const std::string bytes =
      buffer.role == Buffer::kPacked ? names_.Spell(operands[1]) : std::to_string(buffer.bytes);
  Allocate(index, op.rank, bytes, lines);
  if (buffer.role == Buffer::kSource) {
    if (buffer.bytes > 0) FillSource(index, lines);
    return;
  }
  const bool is_read = buffer.role == Buffer::kPacked
                           ? plan_.movements[buffer.movement].route == Route::kExternal32
                           : buffer.bytes > 0;
  if (is_read && index != guarded_)
    lines.push_back(fmt::format("memset({}, {:#x}, {});", names_.OfBuffer(index), kBufferPoison, bytes));
}

void BufferCode::Remember(const Op& op, Lines& lines) {
  const int32_t index = plan_.OperandsOf(op)[0].ref;
  const std::string& name = names_.OfBuffer(index);
  lines.push_back(
      fmt::format("unsigned char *{0}_before = memcpy(malloc({1} + 1), {0}, {1});", name, sizes_[index]));
  allocations_.emplace_back(op.rank, name + "_before");
}

void BufferCode::CompareBytes(int32_t index, Bytes expected, Bounds window, Lines& lines) {
  std::vector<std::string> values;
  for (int64_t at = window.lower; at < window.upper; ++at)
    values.push_back(fmt::format("{:#04x}", expected[at]));
  bool some_free = false;
  for (const Bounds& free : images_.FreeRanges(plan_.buffers[index])) {
    for (int64_t at = std::max(free.lower, window.lower); at < std::min(free.upper, window.upper); ++at) {
      values[at - window.lower] = "-1";
      some_free = true;
    }
  }
  const std::string &name = names_.OfBuffer(index), table = names_.Fresh("expected");
  const std::string at = window.lower == 0 ? "i" : fmt::format("{} + i", window.lower);
  lines.push_back(fmt::format("const int {}[] = {{{}}};{}", table, fmt::join(values, ", "),
                              some_free ? " /* -1: any */" : ""));
  lines.push_back(fmt::format("for (int i = 0; i < {}; i++)", values.size()));
  lines.push_back(
      fmt::format("  if ({}{}[{}] != {}[i])", some_free ? table + "[i] >= 0 && " : "", name, at, table));
  lines.push_back(fmt::format(
      R"(    wrong = 1, fprintf(stderr, "{0}[%d] is %#x, expected %#x\n", {1}, {0}[{1}], {2}[i]);)", name, at,
      table));
}

void BufferCode::CompareChecksum(int32_t index, Bytes expected, Lines& lines) {
  const Buffer& buffer = plan_.buffers[index];
  const std::string& name = names_.OfBuffer(index);
  std::vector<uint8_t> image(expected.begin(), expected.end());
  const std::vector<Bounds> free = images_.FreeRanges(buffer);
  // Clearing a packed boolean would spoil the unpack, which checks these bytes anyway.
  if (!free.empty() && buffer.role == Buffer::kPacked) return;
  std::vector<int64_t> offsets;
  for (const Bounds& range : free) {
    std::fill_n(image.begin() + range.lower, range.Extent(), 0);
    offsets.push_back(range.lower);
  }
  if (!free.empty())
    ForOffsets(offsets, plan_.types->ShapeOf(buffer.piece.type).Extent(),
               fmt::format("memset({} + i, 0, {}); /* padding */", name, free[0].Extent()), lines);
  uint64_t checksum = 0;
  for (const uint8_t byte : image) checksum = checksum * 1000003 + byte;
  const std::string sum = names_.Fresh("checksum");
  lines.push_back(fmt::format("unsigned long long {} = 0;", sum));
  lines.push_back(
      fmt::format("for (long i = 0; i < {0}; i++) {1} = {1} * 1000003 + {2}[i];", image.size(), sum, name));
  lines.push_back(fmt::format("if ({} != {:#x}u)", sum, checksum));
  lines.push_back(
      fmt::format(R"(  wrong = 1, fprintf(stderr, "{} has checksum %#llx, expected {:#x}\n", {});)", name,
                  checksum, sum));
}

void BufferCode::Verify(const Op& op, const Failure* failure, Lines& lines) {
  const auto operands = plan_.OperandsOf(op);
  const int32_t index = operands[0].ref;
  const Buffer& buffer = plan_.buffers[index];
  if (index == guarded_) {
    const std::string& name = names_.OfBuffer(index);
    lines.push_back(
        fmt::format("for (long i = {}; i < {} + {}; i++)", -kGuardBytes, sizes_[index], kGuardBytes));
    lines.push_back(
        fmt::format("  if ((i < 0 || i >= {}) && {}[i] != {:#x})", sizes_[index], name, kBufferPoison));
    lines.push_back(fmt::format(
        R"(    wrong = 1, fprintf(stderr, "{0}[%ld], outside the buffer, is %#x, expected {1:#x}\n", i, {0}[i]);)",
        name, kBufferPoison));
    return;
  }
  if (buffer.role == Buffer::kPacked && op.subject == Subject::kSourceKept) {
    const std::string& name = names_.OfBuffer(index);
    lines.push_back(fmt::format("if (memcmp({0}, {0}_before, {1}) != 0)", name, sizes_[index]));
    lines.push_back(fmt::format(
        R"(  wrong = 1, fputs("{} has changed, expected it to stay as it was\n", stderr);)", name));
    return;
  }
  if (buffer.role == Buffer::kPacked && operands[1].value == 0) return;
  const Bytes expected =
      buffer.role == Buffer::kPacked ? images_.External(buffer.movement) : images_.Expected(buffer);
  const auto bytes = std::ssize(expected);
  if (bytes == 0) return;
  if (failure != nullptr && bytes > kMaxWholeBytesOfFailure) {
    const int64_t start = failure->offset / kWindowBytes * kWindowBytes;
    CompareBytes(index, expected, {start, std::min(start + kWindowBytes, bytes)}, lines);
  } else if (bytes <= kMaxListedBytes) {
    CompareBytes(index, expected, {0, bytes}, lines);
  } else {
    CompareChecksum(index, expected, lines);
  }
}

void BufferCode::Free(int rank, Lines& lines) const {
  std::vector<std::string> calls;
  for (const auto& [owner, pointer] : allocations_) {
    if (owner == rank) calls.push_back(fmt::format("free({})", pointer));
  }
  if (!calls.empty()) lines.push_back(fmt::format("{};", fmt::join(calls, ", ")));
}

}  // namespace mpifuzz
