// libFuzzer or afl-fuzz as a child process, which chooses inputs and asks the driver to mutate and to run
// them.
#pragma once

#include <memory>

#include "src/launch/job.h"
#include "src/launch/shared_file.h"
#include "src/wire/exchange.h"

namespace mpifuzz {

enum class EngineKind : uint8_t { kLibFuzzer, kAfl };

// Throws SetupError if it is not installed.
void RequireEngine(EngineKind kind);

class Engine {
 public:
  // It asks to run the seeds first, and needs at least one.
  Engine(EngineKind kind, const Strings& seeds, uint32_t random_seed);

  // Waits for its request, and gives the same one until that is answered. Null if the engine has ended.
  Exchange* Request(const Deadline& deadline);
  void Answer();

  std::string LastWords() const { return job_->Output(); }

 private:
  Shared<Exchange> exchange_;
  std::unique_ptr<Job> keeps_scratch_, job_;
  bool asked_ = false;
  int64_t answers_ = 0;
};

}  // namespace mpifuzz
