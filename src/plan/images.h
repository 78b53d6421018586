// What each buffer of a plan holds before its transfer, and must hold after it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "src/plan/plan.h"

namespace mpifuzz {

// In gaps and guard zones. Sources hold it only inside a long, a long double or a wchar_t.
constexpr uint8_t kBufferPoison = 0xfe;
constexpr int64_t kGuardBytes = 64;

// Byte `i` of a source is PatternByte(i + salt). A third of the bytes have the top bit set, and no float of
// any width or alignment is a NaN.
constexpr uint8_t PatternByte(int64_t i) { return i % 113 + (i % 3 != 0 ? 1 : 129); }
constexpr std::string_view kPatternInC = "{0} % 113 + ({0} % 3 ? 1 : 129)";

using Bytes = std::span<const uint8_t>;

// Each result lasts until the next call.
class Images {
 public:
  // Must be called for each new plan.
  void Reset(const Plan& plan);

  // A source's contents, or what a destination must hold.
  Bytes Expected(const Buffer& buffer);

  // The packed bytes of an external32 transfer, by the index of its movement.
  Bytes External(int32_t index);

  // Calls visit(offset, basic type) for each scalar of a source that gets a value of its own.
  void ForEachMadeValue(const Buffer& source, const std::function<void(int64_t, const Leaf&)>& visit) const;

  // The ranges of a destination or an external32 buffer that may hold anything: the padding of a long double
  // that was received, and the encoding of a true boolean.
  std::vector<Bounds> FreeRanges(const Buffer& buffer);

 private:
  Bytes Source(const Buffer& buffer);
  Bytes Stream(int32_t index);
  void ForEachExternalScalar(int32_t index, const std::function<void(const Leaf&, const uint8_t*)>& visit);

  const Plan* plan_ = nullptr;
  int32_t streamed_movement_ = -1;
  std::vector<uint8_t> pattern_, source_, stream_, result_;  // Never shrunk.
};

}  // namespace mpifuzz
