// Works out the bytes of a program's buffer from its fillings.
#pragma once

#include <functional>

#include "src/plan/bytes.h"
#include "src/plan/plan.h"

namespace mpifuzz {

enum class When : uint8_t { kBefore, kAfter };

// See Images, which uses it.
class Fillings {
 public:
  using Visit = std::function<bool(int64_t offset, Bytes)>;

  void ForEachStretch(const Plan& plan, const Buffer& buffer, When when, const Visit& visit);
  static void ForEachMadeValue(const Plan& plan, const Buffer& buffer,
                               const std::function<void(int64_t, TypeId)>& visit);
  static std::vector<Bounds> FreeRanges(const Plan& plan, const Buffer& buffer);

 private:
  Bytes Whole(const Plan& plan, const Buffer& buffer, When when);
  void InWindows(const Plan& plan, const Buffer& buffer, When when, const Visit& visit);
  std::span<uint8_t> Stream(const TypeTable& types, const Filling& filling, std::vector<uint8_t>& storage);

  PatternBytes pattern_;
  std::vector<uint8_t> image_, stream_, operand_;
};

}  // namespace mpifuzz
