#include "src/generate/generator.h"

#include "src/generate/query_steps.h"
#include "src/generate/transfer_steps.h"

namespace mpifuzz {
namespace {

constexpr int64_t kCasesPerSwarm = 8;
enum Stream : uint8_t { kSwarms = 1, kCases };

// Only for types that can be moved: committing a huge one may take its size in memory.
void AddLifetimes(Choices& choices, Case& c) {
  if (c.types.nodes().empty()) return;
  for (int64_t i = choices.Between(1, 3); i > 0; --i) {
    const TypeId type{static_cast<int>(choices.Between(kLeafCount, c.types.end() - 1))};
    Lifetime step{.verb = choices.OneIn(3) ? Action::kCommit : Action::kRelease,
                  .type = type,
                  .rank = choices.Below(c.ranks)};
    const Shape& shape = c.types.ShapeOf(type);
    if (choices.OneIn(200) && shape.depth <= 2 && shape.bytes < 256 && std::abs(shape.Extent()) < 4096) {
      step.verb = Action::kCrowd;
      step.count = choices.Of({70, 300, 1100, 2100, 5000});
    }
    c.steps.insert(c.steps.begin() + choices.Between(0, std::ssize(c.steps) / 2), step);
  }
}

}  // namespace

void Generator::Generate(int64_t index, int ranks, Case& c) {
  if (const std::pair key(index / kCasesPerSwarm, ranks); key != swarm_key_) {
    swarm_key_ = key;
    Choices choices(options_.seed, kSwarms, key.first);
    swarm_ = DrawSwarm(options_, choices);
    // More ranks are there to exchange messages.
    if (ranks > 1 && options_.features.allowed.Has(Feature::kSend)) swarm_.features.Set(Feature::kSend);
  }
  const Swarm& swarm = swarm_;
  Choices choices(options_.seed, kCases, index);
  c.ranks = ranks;
  c.steps.clear();
  c.types.Reset(swarm.Has(Feature::kUnpinned) ? static_cast<Reading>(choices.Below(kReadingCount))
                                              : Reading::kStandard);
  if (swarm.Has(Feature::kPack) || swarm.Has(Feature::kSend) || swarm.Has(Feature::kExternal32)) {
    AddTransfers(swarm, choices, c);
  }
  if (swarm.Has(Feature::kLifetime)) AddLifetimes(choices, c);
  if (ranks == 1 || c.steps.empty()) AddQueries(swarm, choices, c);
}

}  // namespace mpifuzz
