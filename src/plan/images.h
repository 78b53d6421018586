// What each buffer of a plan holds before its transfer, and must hold after it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "src/plan/fillings.h"

namespace mpifuzz {

// Each result lasts until the next call.
class Images {
 public:
  // Must be called for each new plan.
  void Reset(const Plan& plan);

  // Gives what a buffer holds before its calls, or must hold after them, from start to end until
  // visit(offset, bytes) returns false. All but very large buffers come in one stretch.
  void ForEachStretch(const Buffer& buffer, When when, const auto& visit) {
    if (buffer.movement == Buffer::kNone) return fillings_.ForEachStretch(*plan_, buffer, when, visit);
    visit(0, buffer.role == Buffer::kPacked ? External(buffer.movement) : Expected(buffer));
  }

  // Calls visit(offset, basic type) for each scalar of a source that gets a value of its own.
  void ForEachMadeValue(const Buffer& source, const std::function<void(int64_t, TypeId)>& visit) const;

  // The ranges of a destination or an external32 buffer that may hold anything: the padding of a long double
  // that was received, and the encoding of a true boolean.
  std::vector<Bounds> FreeRanges(const Buffer& buffer);

 private:
  Bytes Expected(const Buffer& buffer);
  Bytes External(int32_t index);
  Bytes Source(const Buffer& buffer);
  Bytes Stream(int32_t index);
  void ForEachExternalScalar(int32_t index, const std::function<void(const Leaf&, const uint8_t*)>& visit);

  const Plan* plan_ = nullptr;
  int32_t streamed_movement_ = -1;       // Which stream_ holds.
  const Buffer* made_source_ = nullptr;  // Which source_ holds.
  PatternBytes pattern_;
  Fillings fillings_;
  std::vector<uint8_t> source_, stream_, result_;  // Never shrunk.
};

}  // namespace mpifuzz
