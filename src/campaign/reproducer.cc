#include "src/campaign/reproducer.h"

#include <fmt/format.h>
#include <sys/statvfs.h>

#include <fstream>

#include "src/case/errors.h"
#include "src/case/workload.h"
#include "src/launch/resources.h"
#include "src/launch/slowness.h"
#include "src/wire/confine_protocol.h"

namespace mpifuzz {
namespace {

constexpr Seconds kStartTime{4}, kLastWordsTime{1}, kPollInterval{0.05};
constexpr double kMarginOfLoop = 50;
// Checking the symbols of all that the library needs takes as long as compiling.
constexpr const char* kQuickLink = "-Wl,--allow-shlib-undefined";

// Ranks that spin on one core make about a hundred exchanges a second, and under a setup one call can need
// thousands.
bool NeedsToShareCores(const Case& c) {
  constexpr double kManyCalls = 200;
  return c.ranks > 1 &&
         (HasMark(c, Mark::kSoak) || c.runs > 1 || !c.setup.empty() || WorkloadOf(c).calls > kManyCalls);
}

// The cache is on a file server at most sites. But other hosts see only that, and a node's own folders may
// forbid running programs.
std::filesystem::path FolderFor(const Target& target) {
  struct statvfs mounted = {};
  const bool runs_programs =
      statvfs(Job::FastFolder().c_str(), &mounted) == 0 && (mounted.f_flag & ST_NOEXEC) == 0;
  return runs_programs && !target.placement().MayLeaveMachine() ? Job::FastFolder() : Resources();
}

}  // namespace

Reproducer::Reproducer(const Target& target, const std::string& program, const Case& c,
                       const Deadline& deadline)
    : target_(target), case_(c), deadline_(deadline), scratch_(Job::NewScratch(FolderFor(target))) {
  const bool written = (std::ofstream(scratch_ / "repro.c") << program << std::flush).good();
  compiled_ = target.library().Compile(
      {"-std=c99", "-pthread", kQuickLink, scratch_ / "repro.c", "-o", scratch_ / "repro"}, deadline);
  if (!written || (compiled_.status != 0 && (compiled_.output.contains("No space left") ||
                                             compiled_.output.contains("quota exceeded"))))
    throw SetupError(fmt::format("no room to compile a reproducer in {} and {}",
                                 scratch_.parent_path().string(),
                                 std::filesystem::temp_directory_path().string()));
}

ProgramResult Reproducer::Run(Seconds limit, bool speaks_only_if_wrong) const {
  if (compiled_.status != 0) return {ProgramResult::kNotCompiled, compiled_.output};
  const std::optional<ProgramResult> result = Launch(limit, speaks_only_if_wrong, true);
  return result ? *result : *Launch(limit, speaks_only_if_wrong, false);
}

std::optional<ProgramResult> Reproducer::Launch(Seconds limit, bool speaks_only_if_wrong,
                                                bool may_be_killed) const {
  const bool sanitized = target_.library().sanitizers().Any();
  const int slowness = MachineSlowness() * target_.Patience(case_.setup);
  Strings command = {"/usr/bin/env"};
  if (NeedsToShareCores(case_))
    command.push_back(fmt::format("{}={}", kShareCoresVariable, MachineSlowness()));
  if (stops_early_) command.push_back(fmt::format("{}=0", kMemoryVariable));
  command.push_back(scratch_ / "repro");
  limit += Seconds(kMarginOfLoop * static_cast<double>((RunsOf(case_) - 1) * EffortOfOneRun(case_)) / 1e6);

  const auto job = target_.Start(case_.ranks, command, case_.setup);
  const auto has_spoken = [&] { return job->Output().contains("expected"); };
  // Open MPI says so, and then hangs if the heap is locked.
  const auto has_crashed = [&] { return job->Output().contains("Process received signal"); };
  const auto has_failed = [&] { return (speaks_only_if_wrong && has_spoken()) || has_crashed(); };
  const auto wait = [&](Seconds most, auto is_over) {
    for (const auto start = Clock::now(); Clock::now() - start < most && !is_over();) {
      if (job->WaitFor(kPollInterval, deadline_)) return;
    }
  };
  // A slow start is no hang: the clock starts once the program has spoken, or after a few seconds.
  wait(kStartTime * slowness, has_spoken);
  wait(limit * slowness * PatienceWith(case_, target_) * (sanitized ? 2 : 1), has_failed);
  const bool was_wrong = has_failed();
  if (was_wrong) wait(kLastWordsTime * slowness, [] { return false; });
  const std::optional<int> status = job->Status();
  if (may_be_killed && !was_wrong && job->WasKilled()) return std::nullopt;
  return ProgramResult{
      status == 0           ? ProgramResult::kPassed
      : status || was_wrong ? ProgramResult::kFailed
                            : ProgramResult::kHung,
      job->Output(),
      sanitized ? SanitizerReportsIn(job->Output(0, 16 * Job::kSome)) : std::vector<SanitizerReport>()};
}

}  // namespace mpifuzz
