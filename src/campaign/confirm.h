// Writes a failure up as a finding, whose verdict comes from compiling and running its own C program.
#pragma once

#include "src/campaign/investigate.h"
#include "src/launch/sanitizer_report.h"
#include "src/store/finding.h"

namespace mpifuzz {

struct ProgramResult {
  enum Kind : uint8_t { kPassed, kFailed, kHung, kNotCompiled };

  Kind kind;
  std::string output;
  std::vector<SanitizerReport> reports{};
};

// Compiles the C program of a case, and runs it in fresh ranks until it fails, `attempts` times at most.
// `limit` is for a small case over shared memory. With `speaks_only_if_wrong`, a program that has said what
// it expected has failed, even if it then hangs.
ProgramResult RunProgram(const Target& target, const std::string& program, const Case& c, int attempts,
                         Seconds limit, const Deadline& deadline = Deadline::Never(),
                         bool speaks_only_if_wrong = false);

// Unconfirmed, unless the model disagrees with its second opinion.
Finding WriteUp(const FailedCase& failed, const Pattern& pattern, const Target& target,
                const std::string& library, bool with_context = false);

// The smallest case of the trail whose program fails, or else the minimal one as unconfirmed.
Finding ConfirmedFinding(const Investigation& investigation, Runner& runner, const std::string& library);

}  // namespace mpifuzz
