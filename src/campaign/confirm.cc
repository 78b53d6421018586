#include "src/campaign/confirm.h"

#include <fmt/format.h>

#include "src/campaign/recall.h"
#include "src/campaign/reproducer.h"
#include "src/campaign/write_up.h"
#include "src/launch/slowness.h"
#include "src/store/pattern_words.h"

namespace mpifuzz {
namespace {

constexpr int kAttempts = 3, kRunsOfHang = 3;
// A program has no help in sharing the cores, so with many ranks it is far slower than the case.
constexpr Seconds kSlowProgramLimit{10};
constexpr size_t kMaxFallbacks = 5;
constexpr int64_t kRunsOfLoop = 1000;
constexpr Effort kEffortOfProgramLoop = 500'000;
// A program that hangs in place of its failure takes its whole limit each time.
constexpr Effort kEffortOfRetries = 8'000'000;

std::string FirstLines(const std::string& text, int lines) {
  size_t end = 0;
  while (lines-- > 0 && (end = text.find('\n', end)) != std::string::npos) ++end;
  return text.substr(0, end);
}

// Counts one run in the finding's rate, and keeps what the first failure printed.
void RunOnce(Reproducer& program, const FailedCase& failed_case, Runner& runner, Finding& finding) {
  const Symptom& symptom = failed_case.diagnosis.symptom;
  if (failed_case.failure.killed) program.LimitMemory();
  const ProgramResult result =
      program.Run(symptom.kind == Failure::kHang ? kConfirmHangLimit : kSlowProgramLimit,
                  symptom.kind == Failure::kMismatch);
  runner.Charge(kEffortOfLaunch + (result.kind == ProgramResult::kHung ? EffortOf(kConfirmHangLimit) : 0));
  const bool of_sanitizer = Failure::IsReport(symptom.kind);
  const auto report = std::ranges::find_if(result.reports, [&](const SanitizerReport& one) {
    return of_sanitizer ? one.site == failed_case.failure.site : !one.undefined;
  });
  const bool has_report = report != result.reports.end();
  if (finding.rate.failures == 0 && !result.output.empty())
    finding.output = PublicText(has_report ? report->text : FirstLines(result.output, 30), runner.target());
  if (has_report && of_sanitizer) finding.stacks.clear();
  if (result.kind == ProgramResult::kNotCompiled) {
    finding.verdict = Verdict::kHarnessError;
    finding.remark = "This is a bug in mpifuzz: repro.c does not compile.";
  }
  // Only the program's own words tell its failure from that of a launch.
  const bool spoke = result.output.contains("expected ");
  const bool failed = of_sanitizer ? has_report
                                   : result.kind == (symptom.kind == Failure::kHang ? ProgramResult::kHung
                                                                                    : ProgramResult::kFailed);
  ++finding.rate.runs;
  finding.rate.failures += failed && spoke ? 1 : 0;
}

void Judge(Confirmed& candidate, int attempts, Runner& runner) {
  Finding& finding = candidate.finding;
  if (finding.verdict != Verdict::kUnconfirmed) return;
  Reproducer program(runner.target(), finding.program, candidate.failed.c, runner.deadline());
  runner.Charge(kEffortOfLaunch);
  const Effort limit = runner.effort() + kEffortOfRetries * MachineSlowness();
  while (finding.rate.runs < attempts && finding.rate.failures == 0 &&
         finding.verdict == Verdict::kUnconfirmed && runner.effort() < limit)
    RunOnce(program, candidate.failed, runner, finding);
  if (finding.verdict == Verdict::kHarnessError) return;
  if (candidate.failed.diagnosis.symptom.area == Area::kDisputedBounds) {
    finding.verdict = Verdict::kUnspecified;
  } else if (finding.rate.failures > 0) {
    finding.verdict = Verdict::kViolation;
    finding.libraries[finding.library] = Result::kFails;
  } else {
    finding.remark =
        "The case failed inside mpifuzz's ranks, but repro.c did not fail in fresh ones. The failure may "
        "depend on earlier calls or on what memory held.";
  }
}

FailedCase InLoop(FailedCase failed) {
  failed.c = Looped(failed.c, failed.c.runs * kRunsOfLoop,
                    kEffortOfProgramLoop + 10 * (failed.c.runs - 1) * EffortOfOneRun(failed.c));
  return failed;
}

void RunUntil(int runs, const FailedCase& failed, Runner& runner, Finding& finding) {
  if (finding.rate.runs >= runs) return;
  Reproducer program(runner.target(), finding.program, failed.c, runner.deadline());
  while (finding.rate.runs < runs) RunOnce(program, failed, runner, finding);
}

void StateRateInProgram(Finding& finding) {
  if (!finding.rate.IsFlaky()) return;
  finding.program.insert(
      finding.program.find("\n * seen on:") + 1,
      fmt::format(" * rate: failed {} of {} runs\n", finding.rate.failures, finding.rate.runs));
}

void LoopIfBetter(Finding& finding, const FailedCase& failed, Runner& runner) {
  const FailedCase looped = InLoop(failed);
  if (looped.c.runs <= failed.c.runs) return;
  Finding other = WriteUp(looped, {.needed = NeedsIn(finding.patterns[0]).traits}, runner.target());
  RunUntil(kRunsOfRate, looped, runner, other);
  if (other.rate.failures * finding.rate.runs < finding.rate.failures * other.rate.runs) return;
  finding.remark +=
      fmt::format("{}With {} in place of {} runs of its loop, the program failed {} times of {}.",
                  finding.remark.empty() ? "" : " ", failed.c.runs, looped.c.runs, finding.rate.failures,
                  finding.rate.runs);
  std::tie(finding.case_text, finding.program, finding.output, finding.rate) =
      std::tie(other.case_text, other.program, other.output, other.rate);
}

}  // namespace

Confirmed Confirm(const Investigation& investigation, Runner& runner) {
  const std::vector<FailedCase>& cases = investigation.trail.cases;
  const auto write_up = [&](const FailedCase& failed, bool with_context = false) {
    Confirmed candidate{WriteUp(failed, investigation.pattern, runner.target(), with_context), failed};
    candidate.finding.minimize_s = investigation.trail.took.count();
    return candidate;
  };
  Confirmed best = write_up(cases.back());
  const Effort limit = runner.effort() + 2 * kEffortOfRetries * MachineSlowness();
  const auto adopt = [&](Confirmed other, const char* remark) {
    if (runner.effort() > limit) return false;
    Judge(other, 1, runner);
    if (other.finding.verdict != Verdict::kViolation) return false;
    best = std::move(other);
    best.finding.remark = remark;
    return true;
  };
  const Symptom& symptom = investigation.pattern.symptom;
  try {
    Judge(best, kAttempts, runner);
    if (best.finding.verdict != Verdict::kUnconfirmed || symptom.kind == Failure::kHang ||
        symptom.area == Area::kMemory)
      return best;
    if (adopt(write_up(cases.back(), true), IsProgram(cases.back().c)
                                                ? "The program fails only with the calls of the other checks."
                                                : "The program fails only with junk on the stack, so the "
                                                  "library probably reads a variable that it has not set."))
      return best;
    if (const FailedCase looped = InLoop(cases.back());
        looped.c.runs > cases.back().c.runs &&
        adopt(write_up(looped), "The program fails only in some runs of its loop."))
      return best;
    // Minimizing may have leaned on what our ranks' memory held. Bisects the trail for a case that does not.
    for (size_t low = 0, high = cases.size() - 1, tries = 0; low < high && tries < kMaxFallbacks; ++tries) {
      const size_t middle = tries == 1 && best.is_minimal ? 0 : (low + high) / 2;
      if (adopt(write_up(cases[middle]),
                "Smaller cases failed in mpifuzz's ranks but not as programs of their own, so the failure "
                "probably depends on what memory held.")) {
        best.is_minimal = false;
        low = middle + 1;
      } else {
        high = middle;
      }
    }
  } catch (const TimeUp&) {
    if (best.finding.remark.empty()) best.finding.remark = "The run ended before repro.c could be tried.";
  }
  return best;
}

void MeasureRate(Finding& finding, const FailedCase& failed, int runs, Runner& runner) {
  if (finding.verdict != Verdict::kViolation) return;
  try {
    RunUntil(failed.failure.kind == Failure::kHang ? std::min(runs, kRunsOfHang) : runs, failed, runner,
             finding);
    if (!finding.rate.IsFlaky()) return;
    RunUntil(kRunsOfRate, failed, runner, finding);
    LoopIfBetter(finding, failed, runner);
  } catch (const TimeUp&) {
    // The rate is of the runs that there was time for.
    return StateRateInProgram(finding);
  }
  StateRateInProgram(finding);
}

}  // namespace mpifuzz
