#include <fmt/format.h>

#include "src/cli/commands.h"
#include "src/cli/display.h"
#include "src/store/json.h"
#include "src/store/out_dir.h"
#include "src/store/totals.h"

namespace mpifuzz {
namespace {

CampaignStatus StatusOf(const OutDir& out) {
  std::vector<RunRecord> runs = out.ReadRuns();
  CampaignStatus status{
      .totals = TotalsOf(runs), .corpus = NamesIn(out.corpus()).size(), .findings = out.ReadFindingRecords()};
  if (runs.empty()) status.totals.library = OutDir::LibraryAt(out.root());
  std::map<std::string, int64_t> hits = HitsOf(runs);
  for (Finding& finding : status.findings) finding.hits = std::max(finding.hits, hits[finding.id]);
  std::ranges::sort(status.findings, ListedBefore);

  std::ranges::sort(runs, {}, [](const RunRecord& run) { return std::pair(run.Worker(), -run.started_at); });
  for (RunRecord& run : runs) {
    const RunState state = StateOf(run);
    const bool is_latest = status.workers.empty() || status.workers.back().run.Worker() != run.Worker();
    if (state != RunState::kAlive) run.cases_per_s = run.transfers_per_s = 0;
    status.cases_per_s += run.cases_per_s;
    status.transfers_per_s += run.transfers_per_s;
    if (is_latest || state == RunState::kAlive) status.workers.push_back({std::move(run), state});
  }
  return status;
}

// A folder's files may come from anywhere, and a terminal obeys control characters.
void Say(std::string line) {
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, '?');
  fmt::print("{}\n", line);
}

void Print(const CampaignStatus& status) {
  constexpr int64_t kMostLostShown = 10;
  const Stats& totals = status.totals;
  Say(fmt::format("library:   {}", totals.library));
  Say(fmt::format("workers:   {} alive, {} ended, {} lost", status.Count(RunState::kAlive),
                  status.Count(RunState::kEnded), status.Count(RunState::kLost)));
  int64_t shown = 0;
  for (const auto& [run, state] : status.workers) {
    if (state == RunState::kLost && shown++ < kMostLostShown)
      Say(fmt::format("lost:      {} on {}, silent for {}", run.Worker(), run.host,
                      Clockface(SecondsSince1970() - run.saved_at)));
  }
  Say(fmt::format("speed:     {:.0f} cases/s, {:.0f} checked transfers/s", status.cases_per_s,
                  status.transfers_per_s));
  Say(fmt::format("so far:    {} cases and {} checked transfers in {}", totals.cases, totals.transfers,
                  Clockface(totals.wall_s)));
  Say(fmt::format(
      "coverage:  {}, {}, {} in the corpus",
      totals.edges ? Counted(*totals.edges, "edge") : Counted(totals.guidance.features, "feature"),
      Counted(totals.calls.size(), "MPI function"), Counted(status.corpus, "case")));
  Say(fmt::format("findings:  {} ({} confirmed)", status.findings.size(),
                  std::ranges::count(status.findings, Verdict::kViolation, &Finding::verdict)));
  for (const Finding& finding : status.findings)
    Say(fmt::format("  {:<13} {:<26} {:>7}  {}", NameOf(finding.verdict), finding.id, finding.hits,
                    finding.title));
}

}  // namespace

ExitStatus StatusCommand(const Arguments& arguments) {
  const CampaignStatus status = StatusOf(OutDir::Existing(arguments.out));
  arguments.json ? fmt::print("{}", JsonText(status)) : Print(status);
  return kNothingFound;
}

}  // namespace mpifuzz
