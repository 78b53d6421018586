#include "src/cli/display.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpifuzz {
namespace {

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

void Display::Started(const LibraryFacts& facts, const OutDir& out) {
  out_ = out;
  status_.Print(
      fmt::format("Fuzzing {} with seed {}; results go to {}", facts.name, seed_, out.root().string()));
}

void Display::Found(const Finding& finding) {
  status_.Print(fmt::format("found {}: {}", NameOf(finding.verdict), finding.title));
}

void Display::Tick(const Stats& stats, size_t findings, bool finishing) {
  if (!status_.Due()) return;
  const std::string left = finishing ? "finishing open findings"
                           : time_   ? Clockface(time_->count() - stats.wall_s) + " left"
                                     : fmt::format("{} cases left", cases_.value_or(0) - stats.cases);
  status_.Show(fmt::format("{} | {} cases, {:.0f} cases/s | {}{}", left, stats.cases,
                           static_cast<double>(stats.cases) / stats.wall_s,
                           stats.edges ? fmt::format("{} edges | ", *stats.edges) : "",
                           Counted(findings, "finding")));
}

void Display::Ended(const CampaignResult& result) {
  std::vector<Finding> findings = result.findings;
  std::ranges::sort(findings, {},
                    [](const Finding& finding) { return std::pair(finding.verdict, finding.first_seen_s); });
  if (!result.coverage.empty() && out_)
    status_.Print(fmt::format("Reached {}; see {}", result.coverage, out_->coverage().string()));
  if (status_.terminal() && !findings.empty())
    status_.Print(fmt::format("\n{:<13} {:>7}  {}", "VERDICT", "HITS", "FINDING"));
  for (const Finding& finding : findings) {
    const std::string path = out_ ? out_->FolderOf(finding).string() : finding.id;
    status_.Print(status_.terminal()
                      ? fmt::format("{:<13} {:>7}  {}\n{:23}{}", NameOf(finding.verdict), finding.hits,
                                    finding.title, "", path)
                      : fmt::format("{}\t{}\t{}", NameOf(finding.verdict), finding.title, path));
  }
  const Stats& stats = result.stats;
  const auto confirmed = std::ranges::count(findings, Verdict::kViolation, &Finding::verdict);
  status_.Print(fmt::format("{}{} ({} confirmed) in {} cases, {} checked transfers and {:.1f} s",
                            status_.terminal() ? "\n" : "", Counted(findings.size(), "finding"), confirmed,
                            stats.cases, stats.transfers, stats.wall_s));
}

}  // namespace mpifuzz
