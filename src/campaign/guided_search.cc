#include "src/campaign/guided_search.h"

#include <algorithm>

#include "src/case/errors.h"
#include "src/case/print.h"
#include "src/wire/case_codec.h"

namespace mpifuzz {
namespace {

constexpr int kMostStarts = 20;
// Nearly all mutants have nothing new, and asking an engine about one costs half as much as running it.
constexpr int64_t kMutantsOfRequest = 6;

}  // namespace

void GuidanceOptions::AddToCorpus(const Case& c) { Encode(c, corpus.emplace_back()); }

GuidedSearch::GuidedSearch(const GuidanceOptions& options, Runner& runner, const Coverage& coverage,
                           const Setup& setup, const Report& report)
    : options_(options), runner_(runner), tracer_(runner, coverage, setup, [this, report](auto&... failure) {
        new_failures_ += report(failure...);
      }) {
  for (const Mutation& mutation : kMutations) stats_.mutators.push_back({.name = mutation.name});
}

GuidedSearch::GuidedLane& GuidedSearch::LaneFor(const GeneratorOptions& generation, int ranks) {
  const std::pair key(generation.theme, ranks);
  if (const auto found = lanes_.find(key); found != lanes_.end()) return found->second;
  GuidedLane& lane =
      lanes_.emplace(key, GuidedLane{Mutator(generation, ranks), static_cast<int>(lanes_.size())})
          .first->second;
  Case c;
  for (const std::string& bytes : options_.corpus) {
    Decode(bytes, c);
    if (!lane.mutator.Adopts(c)) continue;
    if (std::string text = PrintCase(c); text.size() <= kMaxInputBytes)
      lane.corpus.push_back(std::move(text));
  }
  lane.mutator.Mutate("");
  lane.corpus.emplace_back(lane.mutator.Text());
  return lane;
}

Exchange& GuidedSearch::NextRequest(GuidedLane& lane, uint64_t seed) {
  for (;;) {
    if (lane.engine == nullptr)
      lane.engine = std::make_unique<Engine>(options_.engine, lane.corpus, seed + lane.starts++);
    if (Exchange* const exchange = lane.engine->Request(runner_.deadline())) return *exchange;
    if (lane.starts == kMostStarts)
      throw SetupError("the fuzzing engine keeps ending. It printed:\n" + lane.engine->LastWords());
    lane.engine.reset();
  }
}

int64_t GuidedSearch::TakeTurn(const GeneratorOptions& generation, int ranks, std::span<const Traits> avoided,
                               int64_t cases) {
  GuidedLane& lane = LaneFor(generation, ranks);
  int64_t runs = 0;
  for (int64_t requests = 0; runs < cases && requests < cases; ++requests) {
    if (runner_.deadline().Passed()) break;
    Exchange& exchange = NextRequest(lane, generation.seed);
    const bool mutates = exchange.request == Exchange::kMutate;
    runs += mutates
                ? Breed(lane, exchange, avoided, ranks == 1 ? std::min(kMutantsOfRequest, cases - runs) : 1)
                : RunInput(lane, exchange.input.Text(), avoided);
    novelty_.Tell(features_, lane.number, mutates, numbers_);
    exchange.feature_count = std::min(numbers_.size(), exchange.features.size());
    std::copy_n(numbers_.begin(), exchange.feature_count, exchange.features.begin());
    lane.engine->Answer();
    // A launch is worth a whole turn, and what to avoid may have changed.
    if (runs > 0 && !tracer_.World(ranks).running()) break;
  }
  return runs;
}

// The engine gets the first mutant that has something new or fails, or else the last.
int64_t GuidedSearch::Breed(GuidedLane& lane, Exchange& exchange, std::span<const Traits> avoided,
                            int64_t most) {
  int64_t runs = 0, fresh = 0;
  do {
    const Case& mutant = lane.mutator.Mutate(exchange.input.Text(), exchange.other.Text(), avoided);
    const Clock::time_point start = Clock::now();
    const int64_t failures_before = new_failures_;
    fresh = CountNewFeatures(mutant, lane);
    if (fresh > 0) lane.mutator.Reward();
    stats_.mutators[lane.mutator.mutation()] += {.runs = 1,
                                                 .kept = fresh > 0 ? 1 : 0,
                                                 .features = fresh,
                                                 .failures = new_failures_ - failures_before,
                                                 .run_s = Seconds(Clock::now() - start).count()};
  } while (++runs < most && fresh == 0 && !features_.empty());
  exchange.input.Set(lane.mutator.Text());
  if (fresh > 0) Keep(lane.corpus.emplace_back(lane.mutator.Text()));
  return runs;
}

int64_t GuidedSearch::RunInput(GuidedLane& lane, std::string_view text, std::span<const Traits> avoided) {
  features_.clear();
  const Case* const c = lane.mutator.Read(text);
  if (c == nullptr || traits_.Meets(*c, avoided)) return 0;
  if (CountNewFeatures(*c, lane) > 0) Keep(text);
  return 1;
}

// Runs the case. One that fails has no features, or the engine would breed known failures.
int64_t GuidedSearch::CountNewFeatures(const Case& c, const GuidedLane& lane) {
  const std::span<const uint32_t> features = tracer_.Run(c);
  features_.assign(features.begin(), features.end());
  std::vector<uint32_t> fresh = novelty_.Candidates(features_);
  tracer_.KeepRepeatable(c, fresh);
  novelty_.Accept(fresh, lane.number);
  stats_.features += std::ssize(fresh);
  return std::ssize(fresh);
}

void GuidedSearch::Keep(std::string_view text) {
  options_.keep(text);
  ++stats_.corpus;
}

}  // namespace mpifuzz
