#include "src/report/phrases.h"

#include <fmt/format.h>

#include "src/report/privacy.h"
#include "src/store/versions.h"

namespace mpifuzz {
namespace {

std::vector<Fact> Known(std::vector<Fact> facts) {
  std::erase_if(facts, [](const Fact& fact) { return fact.text.empty(); });
  return facts;
}

std::string RateText(const Rate& rate) {
  return rate.runs == 0 ? ""
                        : fmt::format("repro.c failed in {} of {} fresh runs.", rate.failures, rate.runs);
}

std::string NewestText(const Finding& finding) {
  const std::string newest(NewestReleaseOf(finding.library));
  if (newest.empty()) return "Not tried: mpifuzz knows no releases of this library.";
  if (finding.library == newest) return "This is the newest release that mpifuzz knows of.";
  if (VersionBefore(newest, finding.library))
    return fmt::format("This version is later than {}, the newest that mpifuzz knows of.", newest);
  const auto result = finding.libraries.find(newest);
  if (result == finding.libraries.end() || result->second == Result::kSkipped)
    return newest + " was not tried.";
  return fmt::format("{} was tried, and {}.", newest,
                     result->second == Result::kPasses ? "passes" : "fails too");
}

}  // namespace

std::vector<Fact> FaultFacts(const Finding& f) {
  return Known({{"Library", f.library},
                {"Verdict", std::string(NameOf(f.verdict))},
                {"Ranks", std::to_string(f.ranks)},
                {"Observed", f.observed},
                {"Rule", f.rule},
                {"How often", RateText(f.rate)},
                {"Known bug", f.known},
                {"Upstream", f.upstream},
                {"Remark", f.remark}});
}

std::vector<Fact> VersionFacts(const Finding& f) {
  const auto list = [&](Result result) {
    return fmt::format("{}", fmt::join(LibrariesWith(result, f.libraries), ", "));
  };
  const bool compared = f.libraries.size() > f.libraries.count(f.library);
  return Known({{"Fails on", list(Result::kFails)},
                {"Passes on", list(Result::kPasses)},
                {"Other libraries", compared ? "" : "None was tried."},
                {"Has latitude on", list(Result::kUnspecified)},
                {"Cannot run on", list(Result::kSkipped)},
                {"Of the versions tried", ChangesIn(f.libraries)},
                {"Newest release", NewestText(f)}});
}

std::vector<Fact> PlatformFacts(const Finding& f) {
  const Platform& platform = f.platform;
  return Known({{"Operating system", platform.system},
                {"Processor", platform.processor},
                {"Network", platform.network},
                {"Launcher", platform.launcher},
                {"Settings in the environment", fmt::format("{}", fmt::join(platform.settings, " "))}});
}

std::string PublicProgram(const Finding& finding) {
  const std::string& program = finding.program;
  const size_t start = program.find("\n * env:");
  if (start == std::string::npos) return program;
  const size_t end = std::min(program.find('\n', start + 1), program.size());
  return program.substr(0, start) + Anonymous(program.substr(start, end - start)) + program.substr(end);
}

std::string_view HeadingOfStacks(const Finding& finding) {
  return finding.kind == "hang"    ? "Where the ranks were"
         : finding.kind == "crash" ? "Stack"
                                   : "Sanitizer report";
}

}  // namespace mpifuzz
