#include "src/launch/engine.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "src/case/errors.h"
#include "src/launch/compiler.h"
#include "src/launch/resources.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// Engines log without end.
constexpr int64_t kAnswersBetweenClearings = 100'000;

// The driver decides what a hang is, and an engine waits while the others have their turns.
Strings LibFuzzerCommand(const fs::path& scratch, uint32_t seed) {
  return {Resources() / "libfuzzer-engine",
          scratch / "seeds",
          fmt::format("-seed={}", seed | 1),
          fmt::format("-max_len={}", kMaxInputBytes),
          fmt::format("-artifact_prefix={}/", scratch.string()),
          "-timeout=0",
          "-report_slow_units=1000000",
          "-rss_limit_mb=0",
          "-reload=0",
          "-verbosity=0"};
}

Strings AflCommand(const fs::path& scratch, uint32_t seed) {
  const std::string mutator = Resources() / "libafl-mutator.so";
  Strings command = {"/usr/bin/env"};
  // What the user has set for other uses of AFL++, or for the ranks' sanitizers, would make it refuse.
  for (char** setting = environ; *setting != nullptr; ++setting) {
    const std::string name(*setting, std::strcspn(*setting, "="));
    if (name.starts_with("AFL_") || name.ends_with("SAN_OPTIONS")) command.append_range(Strings{"-u", name});
  }
  command.append_range(Strings{"LD_PRELOAD=" + mutator,
                               "AFL_CUSTOM_MUTATOR_LIBRARY=" + mutator,
                               "AFL_CUSTOM_MUTATOR_ONLY=1",
                               "AFL_DISABLE_TRIM=1",
                               "AFL_FAST_CAL=1",
                               "AFL_SKIP_BIN_CHECK=1",
                               "AFL_MAP_SIZE=65536",
                               "AFL_NO_AFFINITY=1",
                               "AFL_SKIP_CPUFREQ=1",
                               "AFL_NO_UI=1",
                               "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
                               OnPath("afl-fuzz"),
                               "-i",
                               scratch / "seeds",
                               "-o",
                               scratch / "afl",
                               "-s",
                               std::to_string(seed),
                               "-t",
                               "2000000000",
                               "--",
                               Resources() / "afl-target"});
  return command;
}

}  // namespace

void RequireEngine(EngineKind kind) {
  if (kind == EngineKind::kAfl && OnPath("afl-fuzz").empty())
    throw SetupError("--engine afl needs afl-fuzz on PATH; on Debian, install afl++");
}

Engine::Engine(EngineKind kind, const Strings& seeds, uint32_t random_seed) {
  sem_init(&exchange_->asked, 1, 0);
  sem_init(&exchange_->answered, 1, 0);
  const fs::path scratch = Job::NewScratch(Job::FastFolder());
  keeps_scratch_ = std::make_unique<Job>(scratch, Strings());
  fs::create_directory(scratch / "seeds");
  for (size_t i = 0; i < seeds.size(); ++i) std::ofstream(scratch / "seeds" / std::to_string(i)) << seeds[i];
  job_ = std::make_unique<Job>(
      scratch, (kind == EngineKind::kAfl ? AflCommand : LibFuzzerCommand)(scratch, random_seed),
      Strings{fmt::format("{}={}", kExchangeVariable, exchange_.Path())});
}

Exchange* Engine::Request(const Deadline& deadline) {
  while (!asked_ && !(asked_ = WaitBriefly(exchange_->asked))) {
    deadline.ThrowIfPassed();
    if (job_->Status()) return nullptr;
  }
  return exchange_.operator->();
}

void Engine::Answer() {
  asked_ = false;
  sem_post(&exchange_->answered);
  if (++answers_ % kAnswersBetweenClearings == 0) job_->ClearOutput();
}

}  // namespace mpifuzz
