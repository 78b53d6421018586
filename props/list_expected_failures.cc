// Fuzzes the library under test for two minutes, and writes what it finds as that version's expected
// failures.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "props/expected_failures.h"
#include "props/mpi_under_test.h"
#include "src/campaign/campaign.h"

namespace mpifuzz {
namespace {

using Names = std::vector<std::string>;

void List(const std::filesystem::path& checkout) {
  const std::filesystem::path scratch = Job::NewScratch(std::filesystem::temp_directory_path());
  const Job keeps_scratch(scratch, {});
  const auto fuzz = [&](const Names& only, const Names& skip, int64_t payload_bytes) {
    const GeneratorOptions generator{.features = SelectFeatures(only, skip),
                                     .mean_payload_bytes = payload_bytes};
    return RunCampaign(MpiUnderTest(),
                       {.search = {.generator = generator}, .time = std::chrono::minutes(1), .out = scratch});
  };
  CampaignResult result = fuzz({"pack", "send", "external32", "query", "decode", "status", "huge"}, {}, 0);
  std::ranges::move(fuzz({"messages", "collective", "neighbor", "reduction"}, kRiskyInPrograms, 64).findings,
                    std::back_inserter(result.findings));
  std::ranges::sort(result.findings, {}, &Finding::id);
  std::vector<Names> all;
  for (const Finding& finding : result.findings) std::ranges::copy(finding.patterns, std::back_inserter(all));
  const auto says_something = [&](const Names& names) {
    return !names.empty() && std::ranges::none_of(all, [&](const Names& wider) {
      return !wider.empty() && wider != names && std::ranges::includes(names, wider);
    });
  };

  const std::filesystem::path path = checkout / ExpectedFailuresPath(result.stats.library);
  std::ofstream out(path);
  out << fmt::format("# Known bugs of {}; see docs/testing.md.\n", result.stats.library);
  for (Finding& finding : result.findings) {
    std::erase_if(finding.patterns, std::not_fn(says_something));
    if (!finding.patterns.empty()) out << fmt::format("\n# {}\n", finding.title);
    for (const Names& names : finding.patterns) out << fmt::format("{}\n", fmt::join(names, " "));
  }
  fmt::print("wrote {}\n", path.string());
}

}  // namespace
}  // namespace mpifuzz

int main() try {
  const char* const checkout = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  mpifuzz::List(checkout != nullptr ? checkout : ".");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
