#include "src/cli/display.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace mpifuzz {
namespace {

std::atomic<int> interrupts;

void CatchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, a hang-up must stay ignored.
    if (std::signal(signal, [](int /*signal*/) { ++interrupts; }) == SIG_IGN && signal == SIGHUP)
      std::signal(signal, SIG_IGN);
  }
  // A handler, not SIG_IGN, which the ranks would inherit.
  std::signal(SIGPIPE, [](int /*signal*/) {});
}

std::string LabelOf(const Finding& finding) {
  return finding.known.empty() ? "" : fmt::format(" [matches {}]", finding.known);
}

}  // namespace

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Observer Display::AsObserver() {
  return {.started =
              [this](const Beginning& beginning) {
                // Until now there was nothing to keep, and Ctrl-C could simply end the process.
                CatchInterrupts();
                Started(beginning);
              },
          .found = [this](const Finding& finding) { Found(finding); },
          .tick = [this](const Stats& stats, size_t findings,
                         bool finishing) { Tick(stats, findings, finishing); },
          .interrupts = [] { return interrupts.load(); }};
}

void Display::ShowGone(const std::vector<BaselineStatus>& known) {
  for (const BaselineStatus& one : known) {
    if (one.standing == Standing::kFixed || one.standing == Standing::kFailsOtherwise)
      status_.Print(fmt::format("{}\t{}\t{}", NameOf(one.standing), one.title, one.id));
  }
}

void Display::ShowBaseline(const std::vector<BaselineStatus>& baseline) {
  if (baseline.empty()) return;
  ShowGone(baseline);
  std::string counts;
  for (const auto& [standing, words] : {std::pair(Standing::kStillFails, "still failing"),
                                        {Standing::kFixed, "fixed"},
                                        {Standing::kFailsOtherwise, "failing in another way"},
                                        {Standing::kNotTried, "not seen or tried"}}) {
    const auto count = std::ranges::count(baseline, standing, &BaselineStatus::standing);
    if (count > 0) counts += fmt::format(", {} {}", count, words);
  }
  status_.Print(fmt::format("Baseline: {}{}", Counted(baseline.size(), "known finding"), counts));
}

void Display::Started(const Beginning& beginning) {
  constexpr Seconds kTimeToStart{10};
  out_ = beginning.out;
  time_ = beginning.time;
  had_no_time_ = beginning.earlier_runs > 0 && time_ && *time_ < kTimeToStart;
  status_.Print(fmt::format("Fuzzing {} with seed {}; results go to {}", beginning.facts.name, seed_,
                            out_->root().string()));
  if (beginning.earlier_runs > 0 && time_)
    status_.Print(fmt::format("Resuming after {}, with {} and {} left",
                              Counted(beginning.earlier_runs, "run"),
                              Counted(beginning.earlier_findings, "finding"), Clockface(time_->count())));
}

void Display::Found(const Finding& finding) {
  status_.Print(fmt::format("found {}: {}{}", NameOf(finding.verdict), finding.title, LabelOf(finding)));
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
  std::ranges::sort(findings, ListedBefore);
  ShowGone(result.inherited);
  ShowBaseline(result.stats.baseline);
  if (out_) status_.Print("The report is " + out_->page().string());
  if (!result.coverage.empty() && out_)
    status_.Print(fmt::format("Reached {}; see {}", result.coverage, out_->coverage().string()));
  if (status_.terminal() && !findings.empty())
    status_.Print(fmt::format("\n{:<13} {:>7}  {}", "VERDICT", "HITS", "FINDING"));
  for (const Finding& finding : findings) {
    const std::string path = out_ ? out_->FolderOf(finding).string() : finding.id;
    status_.Print(status_.terminal()
                      ? fmt::format("{:<13} {:>7}  {}\n{:23}{}", NameOf(finding.verdict), finding.hits,
                                    finding.title, "", path + LabelOf(finding))
                      : fmt::format("{}\t{}\t{}", NameOf(finding.verdict), finding.title, path));
  }
  const Stats& stats = result.stats;
  const auto confirmed = std::ranges::count(findings, Verdict::kViolation, &Finding::verdict);
  status_.Print(fmt::format("{}{} ({} confirmed) in {} cases, {} checked transfers and {:.1f} s",
                            status_.terminal() ? "\n" : "",
                            Counted(findings.size(), stats.baseline.empty() ? "finding" : "new finding"),
                            confirmed, stats.cases, stats.transfers, stats.wall_s));
}

}  // namespace mpifuzz
