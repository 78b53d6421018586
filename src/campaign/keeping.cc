#include "src/campaign/keeping.h"

#include <fmt/format.h>

#include <utility>

#include "src/case/errors.h"
#include "src/report/summary.h"
#include "src/store/totals.h"

namespace mpifuzz {
namespace {

constexpr Seconds kTimeBetweenSummaries{300};
// For each run at work, since an exchange lists the whole corpus.
constexpr Seconds kTimeBetweenExchanges{2};
// In one exchange: of all runs together, and at least of each.
constexpr size_t kMostCasesRead = 20'000, kLeastCasesRead = 250;

}  // namespace

Keeping::Keeping(const Parts& parts, const Tuning& tuning, const std::vector<Finding>& baseline)
    : parts_(parts), findings_(parts.out, parts.ledger, tuning, baseline) {
  if (parts.minds_others) inherited_ = findings_.Inherit();
  ExchangeCorpus(true);
}

void Keeping::Try(const std::function<void()>& write) try {
  write();
} catch (const std::runtime_error& error) {
  std::call_once(failing_, [&] {
    failure_ = error.what();
    parts_.membership.Withdraw();
    failed_ = true;
  });
}

void Keeping::PickUp() {
  if (parts_.minds_others) findings_.PickUp();
}

bool Keeping::Publish(const Finding& finding) {
  Try([&] { findings_.Publish(finding); });
  return findings_.TakeAsNews(finding);
}

void Keeping::ExchangeCorpus(bool reads) {
  exchanged_ = Clock::now();
  if (parts_.pool == nullptr) return;
  parts_.pool->Exchange(parts_.out, parts_.coverage.EdgeCount(),
                        reads ? std::max(kMostCasesRead / parts_.membership.crowd(), kLeastCasesRead) : 0);
}

void Keeping::Tick(const std::function<Stats()>& stats) {
  if (failed_) return;
  Try([&] { division_.ReleaseIdle(); });
  if (parts_.membership.IsDue()) Save(stats());
}

void Keeping::Save(const Stats& stats) {
  Try([&] {
    findings_.PublishChanges();
    PickUp();
    const std::vector<RunRecord> runs = parts_.membership.Save(stats, parts_.ledger.Hits());
    if (!runs.empty() && Clock::now() - summed_up_ > kTimeBetweenSummaries) {
      summed_up_ = Clock::now();
      SaveSummaries(parts_.out, runs, parts_.ledger.Findings(true));
    }
    if (Clock::now() - exchanged_ < kTimeBetweenExchanges * static_cast<double>(parts_.membership.crowd()))
      return;
    ExchangeCorpus(parts_.minds_others);
    coverage_.SaveEdges();
  });
}

// Of two runs that end together, the one that writes last may have read first.
void Keeping::SumUp() {
  constexpr int kMostTries = 3;
  int64_t summed_cases = -1;
  for (int tries = 0; tries < kMostTries; ++tries) {
    const std::vector<RunRecord> runs = parts_.out.ReadRuns();
    if (const int64_t cases = TotalsOf(runs).cases; std::exchange(summed_cases, cases) == cases) return;
    SaveSummaries(parts_.out, runs, parts_.ledger.Findings(true));
  }
}

std::string Keeping::End(const Stats& stats, Seconds patience) {
  std::string summary;
  // If this is what fails first, the second try has the room.
  for (int tries = 0; tries < 2; ++tries) Try([&] { findings_.PublishChanges(tries == 0); });
  if (!failed_) {
    Try([&] {
      ExchangeCorpus(false);
      coverage_.SaveEdges();
    });
  }
  Try([&] {
    if (!parts_.membership.End(stats, parts_.ledger.Hits()) || failed_) return;
    SumUp();
    summary = coverage_.SaveReport(stats.library, patience);
  });
  if (!failed_) return summary;
  std::string unsaved;
  for (const Finding& finding : findings_.Unsaved())
    unsaved += fmt::format("\n# {}\n{}", finding.title, finding.case_text);
  throw SetupError(fmt::format("{}\nThe run has stopped, and the same command resumes it. {}{}", failure_,
                               unsaved.empty()
                                   ? "All findings are saved."
                                   : "These findings could not be saved; mpifuzz minimize takes their cases:",
                               unsaved));
}

}  // namespace mpifuzz
