#include "src/campaign/guided_search.h"

#include <algorithm>

#include "src/case/errors.h"
#include "src/case/print.h"

namespace mpifuzz {
namespace {

static_assert(kMaxMutantBytes <= kMaxInputBytes);

constexpr int kMostStarts = 20;
// A turn ends between two mutants if it can, since engines time their runs.
constexpr int kLongestTurn = 8;

}  // namespace

GuidedSearch::GuidedSearch(const GuidanceOptions& options, Runner& runner, const Coverage& coverage, const Report& report)
    : options_(options), runner_(runner), tracer_(runner, coverage, [this, report](auto&... failure) { new_failures_ += report(failure...); }) {
  for (const Mutation& mutation : kMutations) stats_.mutators.push_back({.name = mutation.name});
}

GuidedSearch::GuidedLane& GuidedSearch::LaneFor(const GeneratorOptions& generation, int ranks) {
  const std::pair key(generation.theme, ranks);
  if (const auto found = lanes_.find(key); found != lanes_.end()) return found->second;
  GuidedLane& lane = lanes_.emplace(key, GuidedLane{Mutator(generation, ranks), static_cast<int>(lanes_.size())}).first->second;
  for (const Case& c : options_.corpus) {
    if (!lane.mutator.Adopts(c)) continue;
    if (std::string text = PrintCase(c); text.size() <= kMaxInputBytes) lane.corpus.push_back(std::move(text));
  }
  lane.corpus.emplace_back(lane.mutator.Mutate(""));
  return lane;
}

Exchange& GuidedSearch::NextRequest(GuidedLane& lane, uint64_t seed) {
  for (;;) {
    if (lane.engine == nullptr) lane.engine = std::make_unique<Engine>(options_.engine, lane.corpus, seed + lane.starts++);
    if (Exchange* const exchange = lane.engine->Request(runner_.deadline())) return *exchange;
    if (lane.starts == kMostStarts) throw SetupError("the fuzzing engine keeps ending. It printed:\n" + lane.engine->LastWords());
    lane.engine.reset();
  }
}

int64_t GuidedSearch::TakeTurn(const GeneratorOptions& generation, int ranks, std::span<const Traits> avoided, int64_t cases, int64_t most) {
  GuidedLane& lane = LaneFor(generation, ranks);
  int64_t runs = 0;
  for (int64_t requests = 0; runs < most && requests < kLongestTurn * cases; ++requests) {
    Exchange& exchange = NextRequest(lane, generation.seed);
    if (exchange.request == Exchange::kRun) {
      runs += Run(lane, exchange, avoided) ? 1 : 0;
    } else if (runs < cases) {
      exchange.input.Set(lane.mutator.Mutate(exchange.input.Text(), exchange.other.Text(), avoided));
    } else {
      break;
    }
    lane.engine->Answer();
  }
  return runs;
}

// False if the input is not run. A case that fails has no features, or the engine would breed known failures.
bool GuidedSearch::Run(GuidedLane& lane, Exchange& exchange, std::span<const Traits> avoided) {
  const std::string_view text = exchange.input.Text();
  const std::optional<size_t> mutation = lane.mutator.MutationOf(text);
  const Case* c = lane.mutator.Read(text);
  exchange.feature_count = 0;
  if (c == nullptr) return false;
  if (!mutation) {
    Case steered = *c;
    traits_.Steer(steered, avoided);
    if (steered.steps.size() != c->steps.size()) return false;
  }
  const Clock::time_point start = Clock::now();
  const int64_t failures_before = new_failures_;
  const std::span<const uint32_t> features = tracer_.Run(*c);
  features_.assign(features.begin(), features.end());
  std::vector<uint32_t> fresh = novelty_.Candidates(features_);
  tracer_.KeepRepeatable(*c, fresh);
  if (!fresh.empty()) {
    novelty_.Accept(fresh, lane.number);
    options_.keep(text);
    if (mutation) lane.corpus.emplace_back(text);
    ++stats_.corpus;
    stats_.features = novelty_.accepted();
  }
  novelty_.NumbersOf(features_, lane.number, numbers_);
  exchange.feature_count = std::min(numbers_.size(), exchange.features.size());
  std::copy_n(numbers_.begin(), exchange.feature_count, exchange.features.begin());
  if (mutation) {
    stats_.mutators[*mutation] += {.runs = 1,
                                   .kept = fresh.empty() ? 0 : 1,
                                   .features = std::ssize(fresh),
                                   .failures = new_failures_ - failures_before,
                                   .run_s = Seconds(Clock::now() - start).count()};
  }
  return true;
}

}  // namespace mpifuzz
