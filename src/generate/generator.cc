#include "src/generate/generator.h"

#include "src/generate/programs.h"
#include "src/generate/query_steps.h"
#include "src/generate/transfer_steps.h"

namespace mpifuzz {
namespace {

constexpr int64_t kCasesPerSwarm = 8;
enum Stream : uint8_t { kSwarms = 1, kCases };

// Only for types before `end`: committing a huge one may take its size in memory.
void AddLifetimes(Choices& choices, Case& c, int end) {
  if (end == kLeafCount || c.steps.empty()) return;
  for (int64_t i = choices.Between(1, 3); i > 0; --i) {
    Lifetime step{.verb = choices.OneIn(4) ? Action::kCommit : Action::kRelease,
                  .type = TypeId{static_cast<int>(choices.Between(kLeafCount, end - 1))},
                  .rank = choices.Below(c.ranks)};
    // Mostly a type that a later step uses, as programs free the parts once they have the whole.
    const int64_t user = choices.Below(std::ssize(c.steps));
    ForEachType(c.steps[user], [&](TypeId type) {
      step.type = !IsLeaf(type) && Index(type) < end && !choices.OneIn(3) ? type : step.type;
    });
    const Shape& shape = c.types.ShapeOf(step.type);
    if (choices.OneIn(200) && shape.depth <= 2 && shape.bytes < 256 && std::abs(shape.Extent()) < 4096) {
      step.verb = Action::kCrowd;
      step.count = choices.Of({70, 300, 1100, 2100, 5000});
    }
    c.steps.insert(c.steps.begin() + (choices.OneIn(2) ? 0 : choices.Between(0, user)), step);
  }
}

}  // namespace

void Generator::Generate(int64_t index, int ranks, Case& c) {
  if (const std::pair key(IsEveryday(options_.theme) ? index / kCasesPerSwarm : index, ranks);
      key != swarm_key_) {
    swarm_key_ = key;
    Choices choices(options_.seed, kSwarms, key.first);
    swarm_ = DrawSwarm(options_, ranks, choices);
  }
  const Swarm& swarm = swarm_;
  Choices choices(options_.seed, kCases, index);
  c.ranks = ranks;
  c.steps.clear();
  c.types.Reset(swarm.Has(Feature::kUnpinned) ? static_cast<Reading>(choices.Below(kReadingCount))
                                              : Reading::kStandard);
  if (options_.theme != Theme::kDatatypes) return AddProgram(options_, swarm, choices, c);
  if (swarm.Has(Feature::kPack) || swarm.Has(Feature::kSend) || swarm.Has(Feature::kExternal32)) {
    AddTransfers(swarm, choices, c);
  }
  const int moved_types = c.types.end();
  if (ranks == 1 || c.steps.empty()) AddQueries(swarm, choices, c);
  if (swarm.Has(Feature::kLifetime))
    AddLifetimes(choices, c, swarm.Has(Feature::kHuge) ? moved_types : c.types.end());
}

}  // namespace mpifuzz
