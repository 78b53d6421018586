// The mutations of a case. Each is a careless edit: the Mutator keeps it only if the result is valid.
#pragma once

#include <array>
#include <optional>

#include "src/generate/swarm.h"
#include "src/reduce/draft.h"

namespace mpifuzz {

struct Material {
  const Case& parent;  // These two have steps, for the same number of ranks.
  const Case& other;
  const Swarm& swarm;
  Choices& choices;
  int64_t payload_bytes;  // That the user asked for, or 0.

  int64_t AnyStep(const Case& c) const { return choices.Below(std::ssize(c.steps)); }
};

// Nothing if the parent has nothing of the kind to change.
using Mutant = std::optional<Draft>;

// Of types.
Mutant ChangeLeaf(const Material& m);
Mutant ChangeArgument(const Material& m);
Mutant ChangeConstructor(const Material& m);
Mutant ChangeBlocks(const Material& m);
Mutant WrapLayout(const Material& m);
Mutant RedrawLayout(const Material& m);

// Of steps.
Mutant ChangeOptions(const Material& m);
Mutant ChangeSize(const Material& m);
Mutant ChangeComm(const Material& m);

// With parts of the other case.
Mutant TakeSteps(const Material& m);
Mutant SpliceSteps(const Material& m);
Mutant BorrowCalls(const Material& m);
Mutant GraftType(const Material& m);

// After `type` has changed its signature, gives it to all ends of the steps that use it.
void UseAtAllEnds(TypeId type, Draft& draft);

struct Mutation {
  enum Other : uint8_t {
    kNone,
    kGenerated,
    kKept,  // From the engine's corpus, which makes it a crossover.
  };

  std::string_view name;
  Mutant (*make)(const Material&);
  Other other;
  int weight_for_datatypes, weight_for_programs;
};

constexpr auto kMutations = std::to_array<Mutation>({
    {"leaf", ChangeLeaf, Mutation::kNone, 10, 3},
    {"argument", ChangeArgument, Mutation::kNone, 10, 3},
    {"constructor", ChangeConstructor, Mutation::kNone, 8, 2},
    {"blocks", ChangeBlocks, Mutation::kNone, 10, 2},
    {"wrap", WrapLayout, Mutation::kNone, 6, 2},
    {"layout", RedrawLayout, Mutation::kNone, 8, 4},
    {"options", ChangeOptions, Mutation::kNone, 10, 30},
    {"size", ChangeSize, Mutation::kNone, 4, 10},
    {"communicator", ChangeComm, Mutation::kNone, 0, 6},
    {"generate", TakeSteps, Mutation::kGenerated, 8, 14},
    {"append", SpliceSteps, Mutation::kGenerated, 2, 4},
    {"calls", BorrowCalls, Mutation::kGenerated, 6, 8},
    {"cross-steps", SpliceSteps, Mutation::kKept, 2, 6},
    {"cross-calls", BorrowCalls, Mutation::kKept, 6, 8},
    {"cross-types", GraftType, Mutation::kKept, 6, 2},
});

}  // namespace mpifuzz
