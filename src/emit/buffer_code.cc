#include "src/emit/buffer_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/emit/offset_loops.h"
#include "src/model/scalar_values.h"

namespace mpifuzz {
namespace {

constexpr int64_t kWindowBytes = 16, kMaxWholeBytesOfFailure = 48, kMaxListedBytes = 2048;
constexpr uint32_t kChecksumFactor = 1000003;

constexpr const char* kChecksum = R"(static unsigned @(const unsigned char *data, long bytes) {
  unsigned sum = 0;
  for (long i = 0; i < bytes; i++) sum = sum * 1000003 + data[i];
  return sum;
})";

constexpr const char* kSortBySource =
    R"(/* Wildcard receives take the senders in any order. This keeps the order of each sender's messages. */
static void @(unsigned char *data, long bytes, MPI_Status *statuses, int count) {
  for (int i = 1; i < count; i++)
    for (int j = i; j > 0 && statuses[j - 1].MPI_SOURCE > statuses[j].MPI_SOURCE; j--) {
      MPI_Status status = statuses[j];
      statuses[j] = statuses[j - 1], statuses[j - 1] = status;
      for (long at = j * bytes; at < (j + 1) * bytes; at++) {
        unsigned char byte = data[at];
        data[at] = data[at - bytes], data[at - bytes] = byte;
      }
    }
})";

constexpr const char* kSaveFile =
    R"(static void @(const char *path, const unsigned char *data, long place, long bytes) {
  FILE *file = fopen(path, "wb");
  if (!file || fseek(file, place, SEEK_SET) || (long)fwrite(data, 1, bytes, file) != bytes || fclose(file))
    perror(path), MPI_Abort(MPI_COMM_WORLD, 2);
})";

constexpr const char* kLoadFile = R"(/* Gives the file's size. */
static long @(const char *path, unsigned char *data, long place, long bytes) {
  FILE *file = fopen(path, "rb");
  memset(data, 0xfe, bytes);
  if (!file) return -1;
  if (fseek(file, place, SEEK_SET) || ((long)fread(data, 1, bytes, file) < bytes && ferror(file))) perror(path);
  long size = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
  fclose(file);
  return size;
})";

std::string StatementForValue(const std::string& name, const Contents& contents, TypeId basic) {
  const Leaf& leaf = LeafOf(basic);
  if (const SmallNumbers numbers = contents.numbers; numbers.modulus != 0) {
    return fmt::format("memcpy({} + i, &({}){{(i + {}) % 101{}{}}}, {});", name, CNameOfScalar(basic),
                       contents.salt, numbers.modulus == 101 ? "" : fmt::format(" % {}", numbers.modulus),
                       fmt::format(" {} {}", numbers.low < 0 ? '-' : '+', std::abs(numbers.low)),
                       ValueBytes(leaf));
  }
  if (leaf.values == Values::kBoolean)
    return fmt::format("memset({0} + i, 0, {1}), {0}[i] = i % 3 == 0;", name, ValueBytes(leaf));
  return fmt::format("memcpy({} + i, &{}, {});", name, ValidValueInC(leaf.values), ValueBytes(leaf));
}

// At which the entries of a buffer repeat.
int64_t PeriodOf(const Plan& plan, const Buffer& buffer) {
  return plan.types->ShapeOf(buffer.fillings > 0 ? plan.FillingsOf(buffer)[0].at.type : buffer.piece.type)
      .Extent();
}

}  // namespace

BufferCode::BufferCode(const Plan& plan, Names& names, std::optional<int32_t> guarded)
    : plan_(plan), names_(names), guarded_(guarded) {
  images_.Reset(plan);
}

void BufferCode::Allocate(int32_t index, const std::string& bytes, Lines& statements) {
  const Buffer& buffer = plan_.buffers[index];
  const std::string& name = names_.OfBuffer(index);
  Lines& to_free = buffer.scope.epoch == Scope::kWholeCase ? lasting_ : allocated_;
  std::string statement;
  if (Guarded(index)) {
    statement =
        fmt::format("{} = (unsigned char *)malloc({} + {}) + {};", name, bytes, 2 * kGuardBytes, kGuardBytes);
    to_free.push_back(fmt::format("free({} - {})", name, kGuardBytes));
  } else if (buffer.piece.storage == Storage::kHeap) {
    statement = fmt::format("{} = malloc({});", name, bytes);
    to_free.push_back(fmt::format("free({})", name));
  } else {
    const bool is_static = buffer.piece.storage == Storage::kStatic;
    Declarations::Variable& object = names_.Add(is_static ? "static_object" : "stack_object", "long double",
                                                buffer.scope, buffer.bytes / 16 + 1);
    object.is_static = is_static;
    statement = fmt::format("{} = (unsigned char *){};", name, object.name);
  }
  if (!plan_.is_program || buffer.SizedByLibrary()) return statements.push_back(statement);
  allocation_place_ = allocation_place_.value_or(statements.size()) + 1;
  statements.insert(statements.begin() + *allocation_place_ - 1, statement);
}

void BufferCode::FillSource(int32_t index, Lines& statements) {
  const Buffer& buffer = plan_.buffers[index];
  const std::string& name = names_.OfBuffer(index);
  std::map<TypeId, Numbers> offsets;
  int64_t made_bytes = 0;
  images_.ForEachMadeValue(buffer, [&](int64_t at, TypeId basic) {
    offsets[basic].push_back(at);
    made_bytes += ValueBytes(LeafOf(basic));
  });
  if (made_bytes != buffer.bytes || buffer.contents.numbers.modulus == 0) {
    statements.push_back(
        fmt::format("for (long i = 0; i < {}; i++) {}[i] = {};", buffer.bytes, name,
                    fmt::format(kPatternInC, fmt::format("(i + {})", buffer.contents.salt))));
  }
  for (const auto& [basic, at] : offsets)
    statements.append_range(
        ForOffsets(at, PeriodOf(plan_, buffer), StatementForValue(name, buffer.contents, basic)));
}

void BufferCode::Prepare(const Op& op, Lines& statements) {
  const auto operands = plan_.OperandsOf(op);
  const int32_t index = operands[0].ref;
  const Buffer& buffer = plan_.buffers[index];
  if (buffer.scope.epoch != Scope::kWholeCase && std::exchange(epoch_, buffer.scope.epoch) != epoch_)
    Free(false, statements);
  const std::string& bytes = sizes_[index] =
      buffer.SizedByLibrary() ? names_.Spell(operands[1]) : std::to_string(buffer.bytes);
  if (buffer.reuses == Buffer::kNone)
    Allocate(index, buffer.room > buffer.bytes ? std::to_string(buffer.room) : bytes, statements);
  const std::string& name = names_.OfBuffer(index);
  const bool is_read = !buffer.SizedByLibrary()
                           ? buffer.bytes > 0 && !buffer.HasData()
                           : buffer.role == Buffer::kPacked &&
                                 plan_.movements[buffer.movement].carrier == Carrier::kExternal32;
  if (Guarded(index)) {
    statements.push_back(fmt::format("memset({} - {}, {:#x}, {} + {});", name, kGuardBytes, kBufferPoison,
                                     bytes, 2 * kGuardBytes));
  } else if (is_read) {
    statements.push_back(fmt::format("memset({}, {:#x}, {});", name, kBufferPoison, bytes));
  }
  if (buffer.HasData() && buffer.bytes > 0) FillSource(index, statements);
}

void BufferCode::Remember(const Op& op, Lines& statements) {
  const int32_t index = plan_.OperandsOf(op)[0].ref;
  const std::string& copy = copies_[index] =
      names_.Add("before", "unsigned char *", plan_.buffers[index].scope).name;
  statements.push_back(
      fmt::format("{0} = memcpy(malloc({2} + 1), {1}, {2});", copy, names_.OfBuffer(index), sizes_[index]));
  allocated_.push_back(fmt::format("free({})", copy));
}

void BufferCode::CompareBytes(int32_t index, Bounds window, Lines& statements) {
  Lines values;
  images_.ForEachStretch(plan_.buffers[index], When::kAfter, [&](int64_t offset, Bytes expected) {
    for (int64_t at = std::max(window.lower, offset);
         at < std::min(window.upper, offset + std::ssize(expected)); ++at) {
      values.push_back(fmt::format("{:#04x}", expected[at - offset]));
    }
    return offset < window.upper;
  });
  bool some_free = false;
  for (const Bounds& free : images_.FreeRanges(plan_.buffers[index])) {
    for (int64_t at = std::max(free.lower, window.lower); at < std::min(free.upper, window.upper); ++at) {
      values[at - window.lower] = "-1";
      some_free = true;
    }
  }
  const std::string& name = names_.OfBuffer(index);
  const std::string& table = names_.declarations().Define(
      "expected", fmt::format("static const int @[] = {{{}}};{}", fmt::join(values, ", "),
                              some_free ? " /* -1: any */" : ""));
  const std::string at = window.lower == 0 ? "i" : fmt::format("{} + i", window.lower);
  statements.push_back(fmt::format(
      "for (long i = 0; i < {3}; i++)\n"
      "  if ({4}{0}[{1}] != {2}[i])\n"
      R"(    wrong = 1, fprintf(stderr, "{0}[%ld] is %#x, expected %#x\n", {1}, {0}[{1}], {2}[i]);)",
      name, at, table, values.size(), some_free ? table + "[i] >= 0 && " : ""));
}

void BufferCode::CompareChecksum(int32_t index, Lines& statements) {
  const Buffer& buffer = plan_.buffers[index];
  const std::string& name = names_.OfBuffer(index);
  const std::vector<Bounds> free = images_.FreeRanges(buffer);
  // Clearing a packed boolean would spoil the unpack, which checks these bytes anyway.
  if (!free.empty() && buffer.role == Buffer::kPacked) return;
  std::map<int64_t, Numbers> free_by_length;
  for (const Bounds& range : free) free_by_length[range.Extent()].push_back(range.lower);
  for (const auto& [length, offsets] : free_by_length) {
    statements.append_range(
        ForOffsets(offsets, PeriodOf(plan_, buffer),
                   fmt::format("memset({} + i, 0, {}); /* May be anything. */", name, length)));
  }
  uint32_t checksum = 0;
  int64_t bytes = 0;
  images_.ForEachStretch(buffer, When::kAfter, [&](int64_t /*offset*/, Bytes expected) {
    std::vector<uint8_t> image(expected.begin(), expected.end());
    for (const Bounds& range : free) std::fill_n(image.begin() + range.lower, range.Extent(), 0);
    for (const uint8_t byte : image) checksum = checksum * kChecksumFactor + byte;
    bytes += std::ssize(image);
    return true;
  });
  statements.push_back(fmt::format("EXPECT({}({}, {}), ==, {});",
                                   names_.declarations().Define("checksum", kChecksum), name, bytes,
                                   checksum));
}

void BufferCode::Verify(const Op& op, const Failure* failure, Lines& statements) {
  const auto operands = plan_.OperandsOf(op);
  const int32_t index = operands[0].ref;
  const Buffer& buffer = plan_.buffers[index];
  const std::string& name = names_.OfBuffer(index);
  if (index == guarded_) {
    return statements.push_back(fmt::format(
        "for (long i = -{3}; i < {2} + {3}; i++)\n"
        "  if ((i < 0 || i >= {2}) && {0}[i] != {1:#x})\n"
        R"(    wrong = 1, fprintf(stderr, "{0}[%ld], outside the buffer, is %#x, expected {1:#x}\n", i, {0}[i]);)",
        name, kBufferPoison, sizes_[index], kGuardBytes));
  }
  if (buffer.role == Buffer::kPacked && op.subject == Subject::kSourceKept) {
    return statements.push_back(
        fmt::format("if (memcmp({0}, {1}, {2}) != 0)\n"
                    R"(  wrong = 1, fputs("{0} has changed, expected it to stay as it was\n", stderr);)",
                    name, copies_[index], sizes_[index]));
  }
  if (buffer.SizedByLibrary() && operands[1].value == 0) return;
  int64_t bytes = 0;
  images_.ForEachStretch(buffer, When::kAfter, [&](int64_t /*offset*/, Bytes expected) {
    return (bytes += std::ssize(expected)) > 0;
  });
  if (bytes == 0) return;
  if (failure != nullptr && bytes > kMaxWholeBytesOfFailure) {
    const int64_t start = failure->offset / kWindowBytes * kWindowBytes;
    CompareBytes(index, {start, std::min(start + kWindowBytes, bytes)}, statements);
  } else if (failure != nullptr || (bytes <= kMaxListedBytes && !plan_.is_program)) {
    CompareBytes(index, {0, bytes}, statements);
  } else if (operands.size() == 1 || buffer.SizedByLibrary() || images_.FreeRanges(buffer).empty()) {
    // The condition keeps a buffer that is still being received into from being written.
    CompareChecksum(index, statements);
  }
}

void BufferCode::SortBySource(const Op& op, Lines& statements) {
  const auto operands = plan_.OperandsOf(op);
  statements.push_back(fmt::format(
      "{}({}, {}, {}, {});", names_.declarations().Define("sort_by_source", kSortBySource),
      names_.OfBuffer(operands[0].ref), operands[1].value, names_.Spell(operands[2]), operands[3].value));
}

Lines BufferCode::Move(const Op& op) {
  Lines spelled;
  const auto operands = plan_.OperandsOf(op);
  for (const Operand& operand : operands) spelled.push_back(names_.Spell(operand));
  if (op.kind == Op::kLoadFile) {
    // The size must have a use, even where its check is left out.
    return {fmt::format("{} = {}({}, {}, {}, {});", spelled[3],
                        names_.declarations().Define("load_file", kLoadFile), spelled[0], spelled[1],
                        spelled[2], plan_.buffers[operands[1].ref].bytes),
            fmt::format("if ({} < 0) perror({});", spelled[3], spelled[0])};
  }
  const std::string function = op.kind == Op::kCopy ? "memcpy"
                               : op.kind == Op::kRemoveFile
                                   ? "remove"
                                   : names_.declarations().Define("save_file", kSaveFile);
  return {fmt::format("{}({});", function, fmt::join(spelled, ", "))};
}

void BufferCode::Free(bool lasting_too, Lines& statements) {
  if (lasting_too) allocated_.append_range(std::exchange(lasting_, {}));
  if (!allocated_.empty())
    statements.push_back(fmt::format("{};", fmt::join(std::exchange(allocated_, {}), ", ")));
  allocation_place_.reset();
}

}  // namespace mpifuzz
