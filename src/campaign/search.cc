#include "src/campaign/search.h"

#include <algorithm>
#include <array>
#include <memory>

#include "src/generate/generator.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

constexpr int kSingleToPairTime = 4, kEarlyBatches = 6, kShortBatchCases = 32;
constexpr int64_t kCasesBetweenRestarts = 4'000;

// The case that the ranks derived.
Case Rederive(const GeneratorOptions& options, const std::vector<Traits>& avoided, int64_t index, int ranks) {
  Case c;
  Generator(options).Generate(index, ranks, c);
  TraitFinder().Steer(c, avoided);
  return c;
}

}  // namespace

SearchProgress Search::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Search::Publish(int64_t more_cases) {
  const std::scoped_lock lock(mutex_);
  progress_ = {progress_.cases + more_cases, runner_.restarts(), progress_.first_case_s, runner_.counters()};
  if (progress_.first_case_s == 0 && more_cases > 0) progress_.first_case_s = Now();
}

void Search::Run() {
  const bool sends = options_.generator.features.allowed.Has(Feature::kSend);
  const int64_t end = options_.cases.value_or(INT64_MAX);
  try {
    RunSeeds();
    std::array<double, 2> spent_s{};  // On one rank, and on two.
    for (int64_t first = options_.first_case, batch = 0; first < end; ++batch) {
      // Two ranks that must share their cores are very slow, so their share is one of time where it may be.
      const bool pair =
          sends && (options_.cases ? batch % 2 == 1 : spent_s[1] * kSingleToPairTime < spent_s[0]);
      const int ranks = options_.ranks != 0 ? options_.ranks : pair ? 2 : 1;
      // Short batches at first, so that a short run has both kinds and learns its patterns early.
      const bool is_short = batch < kEarlyBatches || (pair && options_.ranks == 0);
      const int64_t size = std::min<int64_t>(is_short ? kShortBatchCases : kMaxBatchCases, end - first);
      const double started_s = Now();
      RunCases(first, first + size, ranks);
      spent_s[pair ? 1 : 0] += Now() - started_s;
      first += size;
    }
  } catch (const TimeUp&) {
    Publish(0);
  }
  runner_.StopAll();
}

void Search::RunSeeds() {
  if (options_.cases) inbox_.Hold();
  for (const Case& seed : options_.seeds) {
    if (!FirstMissing(seed, options_.generator.capabilities).empty()) continue;
    if (const std::optional<FailedCase> failed = runner_.Run(seed, kSearchHangLimit)) {
      Report(
          {.make_case = [seed] { return seed; }, .failure = failed->failure, .diagnosis = failed->diagnosis});
    }
  }
  if (options_.cases) inbox_.ReleaseAndWait();
}

void Search::RestartIfDistrusted(int64_t next_case) {
  if (ledger_.distrust() == distrust_ || next_case < next_restart_case_) return;
  distrust_ = ledger_.distrust();
  next_restart_case_ = next_case + kCasesBetweenRestarts;
  runner_.StopAll();
}

void Search::RunCases(int64_t first, int64_t end, int ranks) {
  Session& session = runner_.World(ranks);
  while (first < end) {
    runner_.deadline().ThrowIfPassed();
    RestartIfDistrusted(first);
    const auto avoided = std::make_shared<std::vector<Traits>>(inbox_.Suspects());
    std::ranges::copy(ledger_.Avoided(), std::back_inserter(*avoided));
    avoided->resize(std::min<size_t>(avoided->size(), kMaxAvoided));
    Batch batch{options_.generator, first, end, static_cast<int>(avoided->size()), {}};
    std::ranges::copy(*avoided, batch.avoided.begin());

    const Counters before = session.counters();
    const BatchResult result = session.Run(batch, kSearchHangLimit);
    const Counters after = session.counters();
    const Effort moved = (after.transfers - before.transfers) * kEffortOfTransfer +
                         (after.payload_bytes - before.payload_bytes) / kBytesPerEffort;
    ledger_.Earn((result.end_case - first) * kEffortOfCase + moved);
    Publish(result.end_case - first);
    first = result.end_case;

    if (options_.cases) inbox_.Hold();
    for (const Failure& failure : result.failures) {
      const auto make_case = [options = &options_.generator, avoided, index = failure.case_index, ranks] {
        return Rederive(*options, *avoided, index, ranks);
      };
      Report({.make_case = make_case,
              .failure = failure,
              .diagnosis = Diagnose(make_case(), failure),
              .last_words = failure.fatal ? session.last_words() : ""});
    }
    if (options_.cases) inbox_.ReleaseAndWait();
  }
}

void Search::Report(Sighting sighting) {
  const Failure& failure = sighting.failure;
  const Effort cost = kEffortOfFailure + (failure.fatal ? kEffortOfLaunch : 0) +
                      (failure.kind == Failure::kHang ? EffortOf(kSearchHangLimit) : 0);
  if (ledger_.Attribute(sighting.diagnosis, cost)) {
    sighting.recheck = ledger_.StartRecheck(sighting.diagnosis);
    if (!sighting.recheck) return;
  }
  sighting.seen_s = Now();
  inbox_.Put(std::move(sighting));
}

}  // namespace mpifuzz
