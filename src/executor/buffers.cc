#include "src/executor/buffers.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace mpifuzz {
namespace {

FixedStorage static_storage;

// What a rank keeps from case to case. Larger buffers are mapped for as long as they are needed.
constexpr size_t kHeapBytes = size_t{48} << 20, kLastingBytes = size_t{4} << 20;
constexpr int64_t kMaxPackedBytes = 8 * kMaxTransferBytes;

std::optional<int64_t> FirstDifference(const uint8_t* actual, Bytes expected, int64_t from = 0) {
  if (std::memcmp(actual + from, expected.data() + from, expected.size() - from) == 0) return std::nullopt;
  return std::mismatch(expected.begin() + from, expected.end(), actual + from).first - expected.begin();
}

// `actual` and `expected` start `offset` bytes into a buffer, and first differ `at` bytes from there.
Failure WrongBytes(int64_t offset, const uint8_t* actual, Bytes expected, int64_t at) {
  Failure failure{.got = actual[at], .wanted = expected[at], .offset = offset + at};
  Excerpt& excerpt = failure.excerpt;
  const int64_t first = std::max<int64_t>(at / 16 * 16 - 16, 0);
  excerpt.start = offset + first;
  excerpt.bytes = std::min(std::ssize(expected) - first, std::ssize(excerpt.actual));
  std::copy_n(actual + first, excerpt.bytes, excerpt.actual.begin());
  std::copy_n(expected.begin() + first, excerpt.bytes, excerpt.expected.begin());
  return failure;
}

void Excuse(const Bounds& free, Excerpt& excerpt) {
  const int64_t end = std::min(free.upper - excerpt.start, excerpt.bytes);
  for (int64_t at = std::max<int64_t>(free.lower - excerpt.start, 0); at < end; ++at)
    excerpt.expected[at] = excerpt.actual[at];
}

}  // namespace

Buffers::Buffers(FixedStorage& on_stack)
    : arenas_{Arena(Arena::MapFenced(kHeapBytes)), Arena(on_stack.bytes), Arena(static_storage.bytes)},
      lasting_(Arena::MapFenced(kLastingBytes)) {}

void Buffers::Reset(const Plan& plan) {
  plan_ = &plan;
  images_.Reset(plan);
  objects_.resize(plan.buffers.size());
  remembered_.resize(plan.buffers.size());
  Release();
}

void Buffers::Release() {
  epoch_ = -1;
  for (Arena& arena : arenas_) arena.Clear();
  lasting_.Clear();
}

uint8_t* Buffers::Place(const Buffer& buffer, int64_t bytes) {
  if (buffer.reuses != Buffer::kNone) return objects_[buffer.reuses].data();
  if (buffer.scope.epoch == Scope::kWholeCase) return lasting_.Take(buffer.room);
  if (std::exchange(epoch_, buffer.scope.epoch) != buffer.scope.epoch) {
    for (Arena& arena : arenas_) arena.Clear();
  }
  return arenas_[static_cast<int>(buffer.piece.storage)].Take(std::max(bytes, buffer.room));
}

bool Buffers::Prepare(int32_t index, int64_t packed_bytes) {
  const Buffer& buffer = plan_->buffers[index];
  if (packed_bytes < 0 || packed_bytes > kMaxPackedBytes) return false;
  const int64_t bytes = buffer.SizedByLibrary() ? packed_bytes : buffer.bytes;
  uint8_t* const start = Place(buffer, bytes);
  if (buffer.role == Buffer::kPacked) remembered_[index] = Place(buffer, bytes);
  objects_[index] = {start, static_cast<size_t>(bytes)};
  // An earlier buffer in the same memory may have had its guard zone anywhere in this one.
  Allow(start - kGuardBytes, bytes + 2 * kGuardBytes);
  for (uint8_t* const guard : {start - kGuardBytes, start + bytes}) {
    std::memset(guard, kBufferPoison, kGuardBytes);
    Forbid(guard, kGuardBytes);
  }
  if (buffer.HasData()) {
    images_.ForEachStretch(buffer, When::kBefore, [start](int64_t offset, Bytes stretch) {
      std::ranges::copy(stretch, start + offset);
      return true;
    });
  } else {
    std::memset(start, kBufferPoison, bytes);
  }
  return true;
}

void Buffers::Remember(int32_t index) { std::ranges::copy(objects_[index], remembered_[index]); }

std::optional<Failure> Buffers::CompareWithModel(int32_t index) {
  const Buffer& buffer = plan_->buffers[index];
  std::optional<Failure> wrong;
  images_.ForEachStretch(buffer, When::kAfter, [&](int64_t offset, Bytes expected) {
    const uint8_t* const actual = objects_[index].data() + offset;
    expected = expected.first(std::min(expected.size(), objects_[index].size()));
    std::optional<int64_t> difference = FirstDifference(actual, expected);
    if (!difference) return true;
    // A buffer with free ranges comes in one stretch.
    std::vector<Bounds> free = images_.FreeRanges(buffer);
    std::ranges::sort(free, {}, &Bounds::lower);
    for (const Bounds& range : free) {
      if (!difference || *difference < range.lower) break;
      if (*difference < range.upper)
        difference = FirstDifference(actual, expected, std::min(range.upper, std::ssize(expected)));
    }
    if (!difference) return true;
    wrong = WrongBytes(offset, actual, expected, *difference);
    for (const Bounds& range : free) Excuse(range, wrong->excerpt);
    return false;
  });
  return wrong;
}

std::optional<Failure> Buffers::Verify(int32_t index, Against against) {
  static constexpr auto kGuard = [] {
    std::array<uint8_t, kGuardBytes> guard{};
    guard.fill(kBufferPoison);
    return guard;
  }();
  const uint8_t* const start = objects_[index].data();
  if (against == Against::kMemory) {
    const Bytes before(remembered_[index], objects_[index].size());
    if (const auto at = FirstDifference(start, before)) return WrongBytes(0, start, before, *at);
  } else if (against == Against::kModel) {
    if (const std::optional<Failure> wrong = CompareWithModel(index)) return wrong;
  }
  for (const int64_t guard : {std::ssize(objects_[index]), -kGuardBytes}) {
    // Code that is not instrumented, such as the kernel's, can still write there.
    Allow(start + guard, kGuardBytes);
    if (const auto at = FirstDifference(start + guard, kGuard)) {
      Failure failure = WrongBytes(guard, start + guard, kGuard, *at);
      failure.in_guard = true;
      return failure;
    }
    Forbid(start + guard, kGuardBytes);
  }
  return std::nullopt;
}

}  // namespace mpifuzz
