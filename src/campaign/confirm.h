// Gives a finding its verdict and its rate, by compiling and running its own C program.
#pragma once

#include "src/campaign/investigate.h"

namespace mpifuzz {

constexpr int kRunsOfRate = 10;

struct Confirmed {
  Finding finding;
  FailedCase failed;  // That it was written from.
  bool is_minimal = true;
};

// The smallest case of the trail whose program fails, or else the minimal one as unconfirmed.
Confirmed Confirm(const Investigation& investigation, Runner& runner);

// Runs a violation's program until it has run `runs` times, a hang fewer, or the time is up. One that does
// not always fail is put in a loop, if that helps.
void MeasureRate(Finding& finding, const FailedCase& failed, int runs, Runner& runner);

}  // namespace mpifuzz
