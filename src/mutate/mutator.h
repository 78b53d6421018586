// Makes small, valid cases out of others, as text, which is what fuzzing engines keep.
#pragma once

#include <string>

#include "src/generate/generator.h"
#include "src/mutate/mutation.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {

constexpr size_t kMaxMutantBytes = 16 << 10;

class Mutator {
 public:
  // `options.theme` is that of datatypes or of programs.
  Mutator(const GeneratorOptions& options, int ranks);

  // The text of a mutant, until the next call; with `other`, perhaps a crossover. A parent that is no case of
  // this kind is replaced by a generated one. Leaves out the steps that `avoided` covers.
  std::string_view Mutate(std::string_view parent, std::string_view other = {}, std::span<const Traits> avoided = {});

  // Null if the text is no valid case, or one that the library cannot run. Lasts until the next call.
  const Case* Read(std::string_view text);

  // The place in kMutations of what made the text, if it is the last mutant.
  std::optional<size_t> MutationOf(std::string_view text) const;

  // Whether a stored case is of this kind, small enough, and within the selected features.
  bool Adopts(const Case& c) const;

 private:
  struct Parsed {
    std::string text;
    std::optional<Case> c;
  };

  const Case* Read(std::string_view text, Parsed& cache);
  bool IsOfKind(const Case& c) const;
  const Case& Generated();
  size_t DrawMutation(bool crossing);
  std::optional<Case> Try(const Mutation& mutation, const Case& parent, const Case& other);

  GeneratorOptions options_;
  int ranks_;
  Choices choices_;
  Generator generator_;
  Swarm swarm_;
  TraitFinder traits_;
  Case generated_;
  int64_t mutants_ = 0, generated_uses_ = 0, next_index_ = 0;
  Parsed mutant_, parent_, other_;
  size_t mutation_ = 0;
};

}  // namespace mpifuzz
