// Facts about a step, computed by the model. A known failure is described by the facts that it needs.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "src/case/case.h"
#include "src/steer/options.h"

namespace mpifuzz {

enum class Trait : uint8_t {
#define TRAIT(name, sort, phrase) k##name,
#include "src/steer/traits.def"
#undef TRAIT
  kFirstConstructor
};

// After the named traits come one for each constructor, each family of leaves, each leaf and each option.
constexpr int kFirstConstructorBit = static_cast<int>(Trait::kFirstConstructor);
constexpr int kFirstFamilyBit = kFirstConstructorBit + kConstructorCount;
constexpr int kFirstLeafBit = kFirstFamilyBit + kFamilyCount;
constexpr int kFirstOptionBit = kFirstLeafBit + kLeafCount;
// The same options again, for those of earlier steps.
constexpr int kFirstEarlierOptionBit = kFirstOptionBit + kMaxOptions;
constexpr int kTraitCount = kFirstEarlierOptionBit + kMaxOptions;

using Traits = std::bitset<kTraitCount>;

constexpr int Bit(Trait trait) { return static_cast<int>(trait); }
inline bool Includes(const Traits& traits, const Traits& needed) { return (traits & needed) == needed; }

// Whether they are of messages, a collective, a window or a file.
inline bool IsOfOperation(const Traits& traits) {
  using enum Trait;
  return traits[Bit(kMessages)] || traits[Bit(kCollective)] || traits[Bit(kOneSided)] || traits[Bit(kFile)];
}

enum class Sort : uint8_t {
  kOperation,     // Which calls are made.
  kShape,         // Which constructors, and how they nest.
  kCondition,     // An awkward value, which is likely to be what a bug is about.
  kCircumstance,  // Awkward too, but often only the way to reach a bug or to make it show.
  kLeaf,
  kOption,  // Of a program step.
};

const Traits& TraitsOfSort(Sort sort);
inline Traits ConstructorTraits() { return Traits((1U << kConstructorCount) - 1) << kFirstConstructorBit; }
inline Traits AwkwardTraits() {
  return TraitsOfSort(Sort::kCondition) | TraitsOfSort(Sort::kCircumstance) | TraitsOfSort(Sort::kOption);
}

// Stable across versions: findings take their IDs from these.
std::vector<std::string> TraitNames(const Traits& traits);

// The reverse, for one name in any letter case.
std::optional<int> TraitBit(std::string_view name);

// Names that are separated by spaces. Throws InputError, which starts with `place`, for one that is no trait.
Traits TraitsNamed(const std::string& names, std::string_view place);

// The conditions among `traits`, then the circumstances, in words.
std::vector<std::string_view> ConditionPhrases(const Traits& traits);

}  // namespace mpifuzz
