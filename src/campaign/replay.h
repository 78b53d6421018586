// Runs a stored case, which may have been made for another library.
#pragma once

#include "src/campaign/runner.h"
#include "src/launch/transports.h"
#include "src/store/finding.h"

namespace mpifuzz {

struct Outcome {
  Result result{};
  std::string note{};  // Why it was skipped, or what was left out.
  std::optional<FailedCase> failed{};
};

// Why the library cannot run a case whose setup fits it, or "".
std::string ObstacleTo(const Case& c, Runner& runner);

// Fits a case's setup to the library. Gives what was left out, in words, or "". Throws Refused.
std::string FitSetup(Case& c, Transports& transports);

// A failure leaves nothing behind for the next case. Throws SetupError and TimeUp.
Outcome Replay(Case c, Transports& transports, Runner& runner, Seconds hang_limit = kConfirmHangLimit);

}  // namespace mpifuzz
