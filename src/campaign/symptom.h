// A failure together with its case, and the coarse class by which failures are compared.
#pragma once

#include <compare>
#include <optional>

#include "src/plan/failure.h"
#include "src/plan/plan.h"
#include "src/steer/traits.h"

namespace mpifuzz {

// The part of a library that a failure points to. One bug shows in several ways within an area.
enum class Area : uint8_t {
  kLifetime,
  kBounds,
  kDisputedBounds,
  kDecoding,
  kCounting,
  kStatus,
  kTransfer,
  kBetweenCalls,
  kRequests,
  kCommunicators,
  kEnding,
  kMemory,
  kSanitized,  // Its stack says more than the call does.
};

struct Symptom {
  Area area{};
  Failure::Kind kind{};

  auto operator<=>(const Symptom&) const = default;
};

struct Diagnosis {
  Symptom symptom;
  size_t step = 0;
  Traits traits;  // Of that step.
  uint64_t site = 0;
  // Set if the call gave up: it returned an error, or a pack size of nothing.
  std::optional<Function> gave_up;
  Setup setup{};
  Function call{};
};

Diagnosis Diagnose(const Case& c, const Failure& failure);

struct FailedCase {
  FailedCase(Case failed, const Failure& how, std::string where = "")
      : c(std::move(failed)), failure(how), diagnosis(Diagnose(c, how)), stacks(std::move(where)) {}

  Case c;
  Failure failure;
  Diagnosis diagnosis;
  std::string stacks;            // Of a hang or a crash, or a sanitizer's report.
  std::optional<double> took_s;  // Until it failed.
};

// Whether two cases fail in the very same way: at one instruction, with one error, or with one wrong value.
bool FailIdentically(const FailedCase& a, const FailedCase& b);

}  // namespace mpifuzz
