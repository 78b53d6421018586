// Compiles the C program of a case, and runs it in fresh ranks.
#pragma once

#include "src/campaign/runner.h"
#include "src/launch/sanitizer_report.h"

namespace mpifuzz {

struct ProgramResult {
  enum Kind : uint8_t { kPassed, kFailed, kHung, kNotCompiled };

  Kind kind;
  std::string output;
  std::vector<SanitizerReport> reports{};
};

// Its methods throw TimeUp.
class Reproducer {
 public:
  // The references must outlive it.
  Reproducer(const Target& target, const std::string& program, const Case& c,
             const Deadline& deadline = Deadline::Never());

  // `limit` is for a small case over shared memory. With `speaks_only_if_wrong`, a program that has said what
  // it expected has failed, even if it then hangs.
  ProgramResult Run(Seconds limit, bool speaks_only_if_wrong = false) const;

  // Its ranks may then take only the memory that any case may.
  void LimitMemory() { stops_early_ = true; }

 private:
  // Nothing if it was killed and `may_be_killed`.
  std::optional<ProgramResult> Launch(Seconds limit, bool speaks_only_if_wrong, bool may_be_killed) const;

  const Target& target_;
  const Case& case_;
  const Deadline& deadline_;
  const std::filesystem::path scratch_;
  const Job keeps_scratch_{scratch_, {}};
  Finished compiled_;
  bool stops_early_ = false;
};

}  // namespace mpifuzz
