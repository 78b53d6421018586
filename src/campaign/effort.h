// The cost of work in nominal microseconds. In a run with --cases, budgets use these in place of a clock, so
// that it makes the same decisions on any machine.
#pragma once

#include <cstdint>

#include "src/launch/deadline.h"

namespace mpifuzz {

using Effort = int64_t;

constexpr Effort kEffortOfCase = 15, kEffortOfTransfer = 1, kBytesPerEffort = 1000;
constexpr Effort kEffortOfFailure = 60;  // To rebuild a failed case and recognize it.
constexpr Effort kEffortOfSingleRun = 100, kEffortOfEdit = 10;
constexpr Effort kEffortOfLaunch = 100'000, kEffortOfFork = 5'000;

constexpr Effort EffortOf(Seconds time) { return static_cast<Effort>(time.count() * 1e6); }

// How long ranks may make no progress: in the search, when a hang is confirmed, and while one is minimized.
constexpr Seconds kSearchHangLimit{0.25}, kConfirmHangLimit{1.5}, kMinimizeHangLimit{0.05};

}  // namespace mpifuzz
