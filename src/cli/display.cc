#include "src/cli/display.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace mpifuzz {
namespace {

constexpr double kTerminalIntervalS = 0.2, kPipeIntervalS = 10;

// Not fmt::print, which throws if the reader has gone: the findings on disk matter more than these lines.
void Write(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

std::string Clockface(double seconds) {
  const auto whole = static_cast<int64_t>(std::ceil(std::max(seconds, 0.0)));
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Display::Display(uint64_t seed, std::optional<Seconds> time, std::optional<int64_t> cases)
    : seed_(seed),
      time_(time),
      cases_(cases),
      terminal_(isatty(STDOUT_FILENO) == 1),
      next_status_s_(terminal_ ? 0 : kPipeIntervalS) {}

void Display::ClearStatus() {
  if (status_shown_) Write("\r\033[K");
  status_shown_ = false;
}

void Display::Print(const std::string& line) {
  ClearStatus();
  Write(line + "\n");
}

void Display::Started(const LibraryFacts& facts, const OutDir& out) {
  out_ = out;
  Print(fmt::format("Fuzzing {} with seed {}; results go to {}", facts.name, seed_, out.root().string()));
}

void Display::Found(const Finding& finding) {
  Print(fmt::format("found {}: {}", NameOf(finding.verdict), finding.title));
}

void Display::Tick(const Stats& stats, size_t findings, bool finishing) {
  if (stats.wall_s < next_status_s_) return;
  next_status_s_ = stats.wall_s + (terminal_ ? kTerminalIntervalS : kPipeIntervalS);
  const std::string left = finishing ? "finishing open findings"
                           : time_   ? Clockface(time_->count() - stats.wall_s) + " left"
                                     : fmt::format("{} cases left", cases_.value_or(0) - stats.cases);
  const std::string status =
      fmt::format("{} | {} cases, {:.0f} cases/s | {}", left, stats.cases,
                  static_cast<double>(stats.cases) / stats.wall_s, Counted(findings, "finding"));
  if (!terminal_) return Print(status);
  Write(fmt::format("\r{}\033[K", status.substr(0, TerminalColumns() - 1)));
  status_shown_ = true;
}

void Display::Ended(const CampaignResult& result) {
  std::vector<Finding> findings = result.findings;
  std::ranges::sort(findings, {},
                    [](const Finding& finding) { return std::pair(finding.verdict, finding.first_seen_s); });
  if (terminal_ && !findings.empty()) Print(fmt::format("\n{:<13} {:>7}  {}", "VERDICT", "HITS", "FINDING"));
  for (const Finding& finding : findings) {
    const std::string path = out_ ? out_->FolderOf(finding).string() : finding.id;
    Print(terminal_ ? fmt::format("{:<13} {:>7}  {}\n{:23}{}", NameOf(finding.verdict), finding.hits,
                                  finding.title, "", path)
                    : fmt::format("{}\t{}\t{}", NameOf(finding.verdict), finding.title, path));
  }
  const Stats& stats = result.stats;
  const auto confirmed = std::ranges::count(findings, Verdict::kViolation, &Finding::verdict);
  Print(fmt::format("{}{} ({} confirmed) in {} cases, {} checked transfers and {:.1f} s",
                    terminal_ ? "\n" : "", Counted(findings.size(), "finding"), confirmed, stats.cases,
                    stats.transfers, stats.wall_s));
}

}  // namespace mpifuzz
