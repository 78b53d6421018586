#include "src/campaign/confirm.h"

#include <fmt/format.h>

#include <fstream>

#include "src/campaign/describe.h"
#include "src/case/print.h"
#include "src/case/workload.h"
#include "src/emit/emit_c.h"
#include "src/launch/confine_protocol.h"
#include "src/launch/resources.h"
#include "src/launch/slowness.h"
#include "src/model/append.h"
#include "src/model/literal_map.h"

namespace mpifuzz {
namespace {

constexpr int kAttempts = 3;
// A program has no help in sharing the cores, so with many ranks it is far slower than the case.
constexpr Seconds kSlowProgramLimit{10};
constexpr Seconds kStartTime{4}, kLastWordsTime{1}, kPollInterval{0.05};
constexpr size_t kMaxFallbacks = 5;

std::string FirstLines(const std::string& text, int lines) {
  size_t end = 0;
  while (lines-- > 0 && (end = text.find('\n', end)) != std::string::npos) ++end;
  return text.substr(0, end);
}

// Ranks that spin on one core make about a hundred exchanges a second, and under a setup one call can need
// thousands.
bool NeedsToShareCores(const Case& c) {
  constexpr double kManyCalls = 200;
  return c.ranks > 1 && (HasMark(c, Mark::kSoak) || !c.setup.empty() || WorkloadOf(c).calls > kManyCalls);
}

void Confirm(Finding& finding, const FailedCase& failed_case, int attempts, Runner& runner) {
  const Symptom& symptom = failed_case.diagnosis.symptom;
  if (finding.verdict != Verdict::kUnconfirmed) return;
  const ProgramResult result =
      RunProgram(runner.target(), finding.program, failed_case.c, attempts,
                 symptom.kind == Failure::kHang ? kConfirmHangLimit : kSlowProgramLimit, runner.deadline(),
                 symptom.kind == Failure::kMismatch);
  runner.Charge(2 * kEffortOfLaunch +
                (result.kind == ProgramResult::kHung ? EffortOf(kConfirmHangLimit) : 0));
  if (!result.output.empty()) finding.output = FirstLines(result.output, 30);
  const bool of_sanitizer = Failure::IsReport(symptom.kind);
  const auto report = std::ranges::find_if(result.reports, [&](const SanitizerReport& one) {
    return of_sanitizer ? one.site == failed_case.failure.site : !one.undefined;
  });
  if (report != result.reports.end()) finding.output = report->text;
  if (report != result.reports.end() && of_sanitizer) finding.stacks.clear();
  // Only the program's own words tell its failure from that of a launch.
  const bool spoke = result.output.find("expected ") != std::string::npos;
  const bool failed = of_sanitizer                     ? report != result.reports.end()
                      : symptom.kind == Failure::kHang ? result.kind == ProgramResult::kHung
                                                       : result.kind == ProgramResult::kFailed;
  if (result.kind == ProgramResult::kNotCompiled) {
    finding.verdict = Verdict::kHarnessError;
    finding.remark = "This is a bug in mpifuzz: repro.c does not compile.";
  } else if (symptom.area == Area::kDisputedBounds) {
    finding.verdict = Verdict::kUnspecified;
  } else if (failed && spoke) {
    finding.verdict = Verdict::kViolation;
  } else {
    finding.remark =
        "The case failed inside mpifuzz's ranks, but repro.c did not fail in fresh ones. The failure may "
        "depend on earlier calls or on what memory held.";
  }
}

}  // namespace

ProgramResult RunProgram(const Target& target, const std::string& program, const Case& c, int attempts,
                         Seconds limit, const Deadline& deadline, bool speaks_only_if_wrong) {
  // In the cache, because the usual temporary folders may forbid running programs.
  const std::filesystem::path scratch = Job::NewScratch(Resources()), source = scratch / "repro.c",
                              built = scratch / "repro";
  const Job keeps_scratch(scratch, {});
  std::ofstream(source) << program;
  const Finished compiled = target.library().Compile({"-std=c99", "-pthread", source, "-o", built}, deadline);
  if (compiled.status != 0) return {ProgramResult::kNotCompiled, compiled.output};

  const bool sanitized = target.library().sanitizers().Any();
  const int slowness = MachineSlowness() * target.Patience(c.setup);
  const Strings command =
      NeedsToShareCores(c)
          ? Strings{"/usr/bin/env", fmt::format("{}={}", kShareCoresVariable, MachineSlowness()), built}
          : Strings{built};
  ProgramResult result{ProgramResult::kPassed, ""};
  while (attempts-- > 0 && result.kind == ProgramResult::kPassed) {
    const std::unique_ptr<Launch> job = target.Start(c.ranks, command, c.setup);
    const auto has_spoken = [&] { return job->Output().find("expected") != std::string::npos; };
    const auto wait = [&](Seconds most, bool until_spoken) {
      for (const auto start = Clock::now(); Clock::now() - start < most && !(until_spoken && has_spoken());) {
        if (job->WaitFor(kPollInterval, deadline)) return;
      }
    };
    // A slow start is no hang: the clock starts once the program has spoken, or after a few seconds.
    wait(kStartTime * slowness, true);
    wait(limit * slowness * PatienceWith(c, target) * (sanitized ? 2 : 1), speaks_only_if_wrong);
    const bool was_wrong = speaks_only_if_wrong && has_spoken();
    if (was_wrong) wait(kLastWordsTime * slowness, false);
    const std::optional<int> status = job->Status();
    result = {status == 0           ? ProgramResult::kPassed
              : status || was_wrong ? ProgramResult::kFailed
                                    : ProgramResult::kHung,
              job->Output()};
    if (sanitized) result.reports = SanitizerReportsIn(job->Output(0, 16 * Job::kSome));
  }
  return result;
}

Finding WriteUp(const FailedCase& failed, const Pattern& pattern, const Target& target,
                const std::string& library, bool with_context) {
  const Description description = Describe(failed, pattern.needed);
  const std::optional<Failure> focus = failed.failure.op >= 0 ? std::optional(failed.failure) : std::nullopt;
  Strings compile = {"mpicc"};
  Append(compile, target.library().sanitizers().Flags());
  if (HasMark(failed.c, Mark::kThread)) compile.emplace_back("-pthread");
  compile.emplace_back("repro.c -o repro");
  const Strings env = target.EnvOf(failed.c.setup);
  Finding finding{
      .id = FindingId(pattern),
      .kind = description.kind,
      .title = description.title,
      .observed = description.observed,
      .rule = description.rule,
      .library = library,
      .ranks = failed.c.ranks,
      .transport = failed.c.setup.route,
      .env = env,
      .patterns = {pattern.Names()},
      .case_text = PrintCase(failed.c),
      .program = EmitC(failed.c, {description.title, library, env, with_context}, focus),
      .commands = fmt::format("{}\n{}", fmt::join(compile, " "),
                              target.ShellLine(failed.c.ranks, "./repro", failed.c.setup)),
      .stacks = failed.stacks,
  };
  if (pattern.needed[Bit(Trait::kMisaligned)])
    finding.remark = "No reproducer with aligned entries was found.";
  if (failed.failure.asked_for) {
    finding.verdict = Verdict::kUnspecified;
    finding.remark = "MPI allows data at any address and offsets from MPI_BOTTOM, though C does not.";
  }
  const std::optional<BrokenRule> broken = Validate(failed.c);
  const std::string fault =
      broken ? "the case is invalid: " + broken->rule : DifferenceFromLiteralMaps(failed.c.types);
  if (!fault.empty()) {
    finding.verdict = Verdict::kHarnessError;
    finding.remark = fmt::format("This is a bug in mpifuzz, whose own cross-check failed ({}).", fault);
  }
  return finding;
}

Finding ConfirmedFinding(const Investigation& investigation, Runner& runner, const std::string& library) {
  const std::vector<FailedCase>& cases = investigation.trail.cases;
  const auto write_up = [&](size_t i) {
    return WriteUp(cases[i], investigation.pattern, runner.target(), library);
  };
  const Symptom& symptom = investigation.pattern.symptom;
  Finding finding = write_up(cases.size() - 1);
  try {
    Confirm(finding, cases.back(), kAttempts, runner);
    if (finding.verdict != Verdict::kUnconfirmed || symptom.kind == Failure::kHang ||
        symptom.area == Area::kMemory)
      return finding;
    Finding soiled = WriteUp(cases.back(), investigation.pattern, runner.target(), library, true);
    Confirm(soiled, cases.back(), 1, runner);
    if (soiled.verdict == Verdict::kViolation) {
      soiled.remark = IsProgram(cases.back().c)
                          ? "The program fails only with the calls of the checks that passed."
                          : "The program fails only with junk on the stack, so the library probably reads a "
                            "variable that it "
                            "has not set.";
      return soiled;
    }
    // Minimizing may have leaned on what our ranks' memory held. Bisects the trail for a case that does not.
    for (size_t low = 0, high = cases.size() - 1, tries = 0; low < high && tries < kMaxFallbacks; ++tries) {
      const size_t middle = tries == 1 && finding.verdict != Verdict::kViolation ? 0 : (low + high) / 2;
      Finding larger = write_up(middle);
      Confirm(larger, cases[middle], 1, runner);
      if (larger.verdict == Verdict::kViolation) {
        finding = std::move(larger);
        finding.remark =
            "Smaller cases failed in mpifuzz's ranks but not as programs of their own, so the failure "
            "probably depends on what memory held.";
        low = middle + 1;
      } else {
        high = middle;
      }
    }
  } catch (const TimeUp&) {
    if (finding.remark.empty()) finding.remark = "The run ended before repro.c could be tried.";
  }
  return finding;
}

}  // namespace mpifuzz
