// Makes small, valid cases out of others, as text, which is what fuzzing engines keep.
#pragma once

#include <string>
#include <unordered_map>

#include "src/generate/generator.h"
#include "src/mutate/mutation.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {

class Mutator {
 public:
  // `options.theme` must be an everyday one.
  Mutator(const GeneratorOptions& options, int ranks);

  // Makes a mutant; with `other`, perhaps a crossover. A parent that is no case of this kind is replaced by a
  // generated one. Leaves out the steps that `avoided` covers. It is empty if the options allow no case at
  // all.
  const Case& Mutate(std::string_view parent, std::string_view other = {},
                     std::span<const Traits> avoided = {});

  // Of the last mutant: its text, and the place in kMutations of what made it.
  std::string_view Text();
  size_t mutation() const { return mutation_; }

  // The last mutant had something new. Mutations that often do are drawn more often.
  void Reward() { ++records_[mutation_].rewards; }

  // Null if the text is no valid case, or one that the library cannot run. Lasts until the next call.
  const Case* Read(std::string_view text);

  // Whether a stored case is of this kind, small enough, and within the selected features.
  bool Adopts(const Case& c) const;

 private:
  // Of one mutation, fading.
  struct Record {
    double mutants = 0, rewards = 0;
  };

  struct Parsed {
    std::string text;
    std::optional<Case> c;
  };

  const Case* Read(std::string_view text, Parsed& cache);
  bool IsOfKind(const Case& c) const;
  bool IsSelected(const Case& c) const;
  const Case& Generated();
  void Reweigh();
  size_t DrawMutation(bool crossing);
  std::optional<Case> Try(const Mutation& mutation, const Case& parent, const Case& other);

  GeneratorOptions options_;
  Features allowed_;
  int ranks_;
  Choices choices_;
  Generator generator_;
  Swarm swarm_;
  TraitFinder traits_;
  Case generated_;
  int64_t mutants_ = 0, generated_uses_ = 0, next_index_ = 0;
  Parsed mutant_, parent_, other_;
  std::unordered_map<std::string, std::string>
      encoded_;  // By text. Engines pick the same few again and again.
  std::array<Record, kMutations.size()> records_;
  std::array<int, kMutations.size()> weights_{};
  bool barren_ = false;
  size_t mutation_ = 0;
  double budget_ = 0;  // For the mutant that is being made.
};

}  // namespace mpifuzz
