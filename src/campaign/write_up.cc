#include "src/campaign/write_up.h"

#include <fmt/format.h>

#include "src/campaign/describe.h"
#include "src/case/print.h"
#include "src/case/validate.h"
#include "src/emit/emit_c.h"
#include "src/launch/frame_names.h"
#include "src/launch/platform.h"
#include "src/model/literal_map.h"
#include "src/report/privacy.h"

namespace mpifuzz {
namespace {

Platform PlatformOf(const Case& c, const Target& target) {
  Platform platform{PublicText(target.build(), target),
                    PublicText(DescribeSystem(), target),
                    DescribeProcessor(),
                    target.DescribeNetwork(c.ranks, c.setup),
                    PublicText(target.launcher().version(), target),
                    {}};
  for (const std::string& setting : InheritedSettings())
    platform.settings.push_back(PublicText(setting, target));
  return platform;
}

}  // namespace

std::string PublicText(const std::string& text, const Target& target) {
  return Anonymous(text, target.launcher().placement().hosts);
}

Finding WriteUp(const FailedCase& failed, const Pattern& pattern, const Target& target, bool with_context) {
  const std::string library = target.name();
  const Description description = Describe(failed, pattern.needed);
  const std::optional<Failure> focus = failed.failure.op >= 0 ? std::optional(failed.failure) : std::nullopt;
  Strings compile = {"mpicc"};
  compile.append_range(target.library().sanitizers().Flags());
  if (HasMark(failed.c, Mark::kThread)) compile.emplace_back("-pthread");
  compile.emplace_back("repro.c -o repro");
  const Strings env = target.EnvOf(failed.c.setup);
  Finding finding{
      .id = FindingId(pattern),
      .kind = description.kind,
      .title = description.title,
      .observed = PublicText(description.observed, target),
      .rule = description.rule,
      .library = library,
      .ranks = failed.c.ranks,
      .env = env,
      .patterns = {Stored(pattern)},
      .step = static_cast<int>(failed.diagnosis.step),
      .rank = failed.failure.rank,
      .case_text = PrintCase(failed.c),
      .program = EmitC(failed.c, {description.title, library, env, with_context}, focus),
      .commands =
          fmt::format("{}\n{}", fmt::join(compile, " "),
                      PublicText(target.ShellLine(failed.c.ranks, "./repro", failed.c.setup), target)),
      .stacks = PublicText(WithFramesNamed(failed.stacks), target),
      .platform = PlatformOf(failed.c, target),
      .wrong_bytes = description.wrong_bytes,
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

}  // namespace mpifuzz
