#include "src/steer/traits.h"

#include <algorithm>
#include <array>
#include <map>

#include "src/case/errors.h"
#include "src/case/line.h"
#include "src/case/text_file.h"

namespace mpifuzz {
namespace {

struct TraitInfo {
  std::string_view name;
  Sort sort;
  std::string_view phrase;
};

constexpr std::array<TraitInfo, kFirstConstructorBit> kTraits = {{
#define TRAIT(name, sort, phrase) {#name, Sort::sort, phrase},
#include "src/steer/traits.def"
}};

constexpr std::array<std::string_view, kFamilyCount> kFamilyNames = {
    "Plain",      "Long",    "Address", "WideChar", "Boolean", "Complex",
    "LongDouble", "Fortran", "Quad",    "Pair",     "F90"};

std::string_view StemOfBit(int bit) {
  if (bit < kFirstConstructorBit) return kTraits[bit].name;
  if (bit >= kFirstOptionBit) return NameOfOption((bit - kFirstOptionBit) % kMaxOptions);
  if (bit < kFirstFamilyBit) return InfoOf(static_cast<Constructor>(bit - kFirstConstructorBit)).name;
  return bit < kFirstLeafBit ? kFamilyNames[bit - kFirstFamilyBit] : LeafOf(TypeId{bit - kFirstLeafBit}).name;
}

// Empty for a bit that is not in use.
std::string NameOfBit(int bit) {
  const std::string stem(StemOfBit(bit));
  return bit >= kFirstEarlierOptionBit && !stem.empty() ? "after:" + stem : stem;
}

}  // namespace

const Traits& TraitsOfSort(Sort sort) {
  static const auto kBySort = [] {
    std::array<Traits, static_cast<int>(Sort::kOption) + 1> by_sort;
    for (int bit = 0; bit < kTraitCount; ++bit) {
      const Sort of_bit = bit < kFirstConstructorBit ? kTraits[bit].sort
                          : bit < kFirstFamilyBit    ? Sort::kShape
                          : bit < kFirstOptionBit    ? Sort::kLeaf
                                                     : Sort::kOption;
      by_sort[static_cast<int>(of_bit)].set(bit);
    }
    return by_sort;
  }();
  return kBySort[static_cast<int>(sort)];
}

std::vector<std::string> TraitNames(const Traits& traits) {
  std::vector<std::string> names;
  for (int bit = 0; bit < kTraitCount; ++bit) {
    if (traits[bit]) names.emplace_back(NameOfBit(bit));
  }
  std::ranges::sort(names);
  return names;
}

std::optional<int> TraitBit(std::string_view name) {
  static const auto kByName = [] {
    std::map<std::string, int> by_name;
    for (int bit = 0; bit < kTraitCount; ++bit) by_name.emplace(Lowered(NameOfBit(bit)), bit);
    by_name.erase("");
    return by_name;
  }();
  const auto found = kByName.find(Lowered(std::string(name)));
  return found == kByName.end() ? std::nullopt : std::optional(found->second);
}

Traits TraitsNamed(const std::string& names, std::string_view place) {
  Traits traits;
  for (const std::string& word : WordsOf(names)) {
    const std::optional<int> bit = TraitBit(word);
    if (!bit) throw InputError(std::string(place) + ": \"" + word + "\" is not a trait");
    traits.set(*bit);
  }
  return traits;
}

std::vector<std::string_view> ConditionPhrases(const Traits& traits) {
  std::vector<std::string_view> phrases;
  for (const Sort sort : {Sort::kCondition, Sort::kCircumstance}) {
    for (int bit = 0; bit < kFirstConstructorBit; ++bit) {
      // Of the classes of size and of ranks, only the largest says something.
      const auto among = [=](Trait first, Trait last) { return bit >= Bit(first) && bit < Bit(last); };
      const bool implied =
          (among(Trait::kOver256, Trait::kOver2G) || among(Trait::kTwoRanks, Trait::kManyRanks)) &&
          traits[bit + 1];
      if (traits[bit] && !implied && kTraits[bit].sort == sort) phrases.push_back(kTraits[bit].phrase);
    }
  }
  return phrases;
}

}  // namespace mpifuzz
