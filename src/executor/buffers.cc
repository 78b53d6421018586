#include "src/executor/buffers.h"

#include <algorithm>
#include <cstring>

namespace mpifuzz {
namespace {

FixedStorage static_storage;

// Two sides, and two packed copies of each with room to spare.
constexpr size_t kHeapBytes = 2 * kMaxSpanBytes + 8 * kMaxTransferBytes;

std::optional<int64_t> FirstDifference(const uint8_t* actual, Bytes expected, int64_t from = 0) {
  if (std::memcmp(actual + from, expected.data() + from, expected.size() - from) == 0) return std::nullopt;
  return std::mismatch(expected.begin() + from, expected.end(), actual + from).first - expected.begin();
}

}  // namespace

Buffers::Buffers(FixedStorage& on_stack)
    : arenas_{Arena(Arena::MapFenced(kHeapBytes)), Arena(on_stack.bytes), Arena(static_storage.bytes)} {}

void Buffers::Reset(const Plan& plan) {
  plan_ = &plan;
  images_.Reset(plan);
  objects_.resize(plan.buffers.size());
  remembered_.resize(plan.buffers.size());
  step_ = -1;
}

bool Buffers::Prepare(int32_t index, int32_t step, int64_t packed_bytes) {
  const Buffer& buffer = plan_->buffers[index];
  if (step_ != step) {
    step_ = step;
    for (Arena& arena : arenas_) arena.Clear();
  }
  const int64_t bytes = buffer.role == Buffer::kPacked ? packed_bytes : buffer.bytes;
  uint8_t* const start = bytes < 0 ? nullptr : arenas_[static_cast<int>(buffer.piece.storage)].Take(bytes);
  if (start == nullptr) return false;
  if (buffer.role == Buffer::kPacked) {
    remembered_[index] = arenas_[static_cast<int>(Storage::kHeap)].Take(bytes);
    if (remembered_[index] == nullptr) return false;
  }
  objects_[index] = {start, static_cast<size_t>(bytes)};
  if (buffer.role == Buffer::kSource) {
    std::ranges::copy(images_.Expected(buffer), start);
  } else {
    std::memset(start, kBufferPoison, bytes);
  }
  return true;
}

void Buffers::Remember(int32_t index) { std::ranges::copy(objects_[index], remembered_[index]); }

std::optional<WrongByte> Buffers::Verify(int32_t index, Against against) {
  static constexpr auto kGuard = [] {
    std::array<uint8_t, kGuardBytes> guard{};
    guard.fill(kBufferPoison);
    return guard;
  }();
  const Buffer& buffer = plan_->buffers[index];
  const uint8_t* const start = objects_[index].data();
  const auto wrong_at = [&](int64_t offset, uint8_t wanted) {
    return WrongByte{offset, start[offset], wanted, offset < 0 || offset >= std::ssize(objects_[index])};
  };

  if (against == Against::kMemory) {
    const Bytes before(remembered_[index], objects_[index].size());
    if (const auto difference = FirstDifference(start, before))
      return wrong_at(*difference, before[*difference]);
  } else if (against == Against::kModel) {
    Bytes expected =
        buffer.role == Buffer::kPacked ? images_.External(buffer.movement) : images_.Expected(buffer);
    expected = expected.first(std::min(expected.size(), objects_[index].size()));
    std::optional<int64_t> difference = FirstDifference(start, expected);
    if (difference) {
      std::vector<Bounds> free = images_.FreeRanges(buffer);
      std::ranges::sort(free, {}, &Bounds::lower);
      for (const Bounds& range : free) {
        if (!difference || *difference < range.lower) break;
        if (*difference < range.upper)
          difference = FirstDifference(start, expected, std::min(range.upper, std::ssize(expected)));
      }
    }
    if (difference) return wrong_at(*difference, expected[*difference]);
  }
  for (const int64_t guard_start : {std::ssize(objects_[index]), -kGuardBytes}) {
    if (const auto difference = FirstDifference(start + guard_start, kGuard))
      return wrong_at(guard_start + *difference, kBufferPoison);
  }
  return std::nullopt;
}

}  // namespace mpifuzz
