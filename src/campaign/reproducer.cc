#include "src/campaign/reproducer.h"

#include <fmt/format.h>

#include <fstream>

#include "src/case/workload.h"
#include "src/launch/confine_protocol.h"
#include "src/launch/resources.h"
#include "src/launch/slowness.h"

namespace mpifuzz {
namespace {

constexpr Seconds kStartTime{4}, kLastWordsTime{1}, kPollInterval{0.05};
constexpr double kMarginOfLoop = 50;

// Ranks that spin on one core make about a hundred exchanges a second, and under a setup one call can need
// thousands.
bool NeedsToShareCores(const Case& c) {
  constexpr double kManyCalls = 200;
  return c.ranks > 1 &&
         (HasMark(c, Mark::kSoak) || c.runs > 1 || !c.setup.empty() || WorkloadOf(c).calls > kManyCalls);
}

}  // namespace

// In the cache, because the usual temporary folders may forbid running programs.
Reproducer::Reproducer(const Target& target, const std::string& program, const Case& c,
                       const Deadline& deadline)
    : target_(target), case_(c), deadline_(deadline), scratch_(Job::NewScratch(Resources())) {
  std::ofstream(scratch_ / "repro.c") << program;
  compiled_ = target.library().Compile(
      {"-std=c99", "-pthread", scratch_ / "repro.c", "-o", scratch_ / "repro"}, deadline);
}

ProgramResult Reproducer::Run(Seconds limit, bool speaks_only_if_wrong) const {
  if (compiled_.status != 0) return {ProgramResult::kNotCompiled, compiled_.output};
  const bool sanitized = target_.library().sanitizers().Any();
  const int slowness = MachineSlowness() * target_.Patience(case_.setup);
  Strings command = {scratch_ / "repro"};
  if (NeedsToShareCores(case_))
    command.insert(command.begin(),
                   {"/usr/bin/env", fmt::format("{}={}", kShareCoresVariable, MachineSlowness())});
  limit += Seconds(kMarginOfLoop * static_cast<double>((RunsOf(case_) - 1) * EffortOfOneRun(case_)) / 1e6);

  const std::unique_ptr<Launch> job = target_.Start(case_.ranks, command, case_.setup);
  const auto has_spoken = [&] { return job->Output().find("expected") != std::string::npos; };
  const auto wait = [&](Seconds most, bool until_spoken) {
    for (const auto start = Clock::now(); Clock::now() - start < most && !(until_spoken && has_spoken());) {
      if (job->WaitFor(kPollInterval, deadline_)) return;
    }
  };
  // A slow start is no hang: the clock starts once the program has spoken, or after a few seconds.
  wait(kStartTime * slowness, true);
  wait(limit * slowness * PatienceWith(case_, target_) * (sanitized ? 2 : 1), speaks_only_if_wrong);
  const bool was_wrong = speaks_only_if_wrong && has_spoken();
  if (was_wrong) wait(kLastWordsTime * slowness, false);
  const std::optional<int> status = job->Status();
  return {status == 0           ? ProgramResult::kPassed
          : status || was_wrong ? ProgramResult::kFailed
                                : ProgramResult::kHung,
          job->Output(),
          sanitized ? SanitizerReportsIn(job->Output(0, 16 * Job::kSome)) : std::vector<SanitizerReport>()};
}

}  // namespace mpifuzz
