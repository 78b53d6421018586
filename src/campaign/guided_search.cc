#include "src/campaign/guided_search.h"

#include <algorithm>

#include "src/case/errors.h"
#include "src/case/print.h"

namespace mpifuzz {
namespace {

constexpr int kMostStarts = 20;
// Nearly all mutants have nothing new, and asking an engine about one costs half as much as running it.
constexpr int64_t kMutantsOfRequest = 6;

}  // namespace

GuidedSearch::GuidedSearch(const GuidanceOptions& options, Runner& runner, const Coverage& coverage,
                           const Setup& setup, const Report& report)
    : options_(options), runner_(runner), tracer_(runner, coverage, setup, [this, report](auto&... failure) {
        new_failures_ += report(failure...);
      }) {
  for (const Mutation& mutation : kMutations) stats_.mutators.push_back({.name = std::string(mutation.name)});
}

std::string GuidedSearch::NextOfPool(GuidedLane& lane) {
  while (options_.pool->Next(lane.place_in_pool, this, pooled_)) {
    if (!lane.mutator.Adopts(pooled_)) continue;
    if (std::string text = PrintCase(pooled_); text.size() <= kMaxInputBytes) return text;
  }
  return "";
}

GuidedSearch::GuidedLane& GuidedSearch::LaneFor(const GeneratorOptions& generation, int ranks) {
  const std::pair key(generation.theme, ranks);
  if (const auto found = lanes_.find(key); found != lanes_.end()) return found->second;
  GuidedLane& lane =
      lanes_.emplace(key, GuidedLane{Mutator(generation, ranks), static_cast<int>(lanes_.size())})
          .first->second;
  for (std::string text; !(text = NextOfPool(lane)).empty();) lane.corpus.push_back(text);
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
    const int64_t of_input =
        mutates ? Import(lane, exchange, avoided) : RunInput(lane, exchange.input.Text(), avoided);
    runs += mutates && of_input == 0
                ? Breed(lane, exchange, avoided, ranks == 1 ? std::min(kMutantsOfRequest, cases - runs) : 1)
                : of_input;
    novelty_.Tell(features_, lane.number, mutates, numbers_);
    exchange.feature_count = std::min(numbers_.size(), exchange.features.size());
    std::copy_n(numbers_.begin(), exchange.feature_count, exchange.features.begin());
    lane.engine->Answer();
    // A launch is worth a whole turn, and what to avoid may have changed.
    if (runs > 0 && !tracer_.World(ranks).running()) break;
  }
  return runs;
}

// What another search has found reaches the engine as if it were a mutant.
int64_t GuidedSearch::Import(GuidedLane& lane, Exchange& exchange, std::span<const Traits> avoided) {
  const std::string text = NextOfPool(lane);
  if (text.empty() || RunInput(lane, text, avoided) == 0) return 0;
  exchange.input.Set(text);
  if (!fresh_.empty()) lane.corpus.push_back(text);
  return 1;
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
    if (fresh > 0) {
      lane.mutator.Reward();
      Keep(mutant, lane.corpus.emplace_back(lane.mutator.Text()));
    }
    stats_.mutators[lane.mutator.mutation()] += {.runs = 1,
                                                 .kept = fresh > 0 ? 1 : 0,
                                                 .features = fresh,
                                                 .failures = new_failures_ - failures_before,
                                                 .run_s = Seconds(Clock::now() - start).count()};
  } while (++runs < most && fresh == 0 && !features_.empty());
  exchange.input.Set(lane.mutator.Text());
  return runs;
}

int64_t GuidedSearch::RunInput(GuidedLane& lane, std::string_view text, std::span<const Traits> avoided) {
  features_.clear();
  const Case* const c = lane.mutator.Read(text);
  if (c == nullptr || traits_.Meets(*c, avoided)) return 0;
  if (CountNewFeatures(*c, lane) > 0) Keep(*c, text);
  return 1;
}

// Runs the case. One that fails has no features, or the engine would breed known failures.
int64_t GuidedSearch::CountNewFeatures(const Case& c, const GuidedLane& lane) {
  const std::span<const uint32_t> features = tracer_.Run(c);
  features_.assign(features.begin(), features.end());
  fresh_ = novelty_.Candidates(features_);
  tracer_.KeepRepeatable(c, fresh_);
  novelty_.Accept(fresh_, lane.number);
  stats_.features += std::ssize(fresh_);
  return std::ssize(fresh_);
}

void GuidedSearch::Keep(const Case& c, std::string_view text) {
  options_.pool->Keep(c, text, fresh_, this);
  ++stats_.corpus;
}

}  // namespace mpifuzz
