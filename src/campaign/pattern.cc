#include "src/campaign/pattern.h"

#include <fmt/format.h>

#include "src/model/stable_hash.h"
#include "src/store/pattern_words.h"

namespace mpifuzz {
namespace {

std::string WordsFor(const Symptom& symptom) {
  if (Failure::IsReport(symptom.kind))
    return std::string(kSanitizerWords[symptom.kind - Failure::kSanitizerStop]);
  return fmt::format("{}-{}", kAreaWords[static_cast<int>(symptom.area)], kFailureWords[symptom.kind]);
}

Symptom SymptomNamed(std::string_view words) {
  const auto place = [](const auto& names, std::string_view name) {
    return std::ranges::find(names, name) - names.begin();
  };
  if (words.starts_with(kSanitizerWords[0]))
    return {Area::kSanitized,
            static_cast<Failure::Kind>(Failure::kSanitizerStop + place(kSanitizerWords, words))};
  const size_t dash = words.find('-');
  return {static_cast<Area>(place(kAreaWords, words.substr(0, dash))),
          static_cast<Failure::Kind>(place(kFailureWords, words.substr(dash + 1)))};
}

}  // namespace

bool IsOfProgram(const Traits& traits) {
  return (traits & TraitsOfSort(Sort::kOption)).any() || IsOfOperation(traits);
}

std::vector<std::string> Pattern::Names() const {
  std::vector<std::string> names = TraitNames(needed);
  names.append_range(setup.Essence());
  if (seldom) names.emplace_back(kSeldomWord);
  return names;
}

StoredPattern Stored(const Pattern& pattern) {
  return {WordsFor(pattern.symptom), fmt::format("{}", fmt::join(pattern.Names(), " "))};
}

std::optional<Pattern> Restored(const StoredPattern& stored, const Tuning& tuning) {
  const Needs needs = NeedsIn(stored);
  Pattern pattern{.symptom = SymptomNamed(stored.symptom),
                  .needed = needs.traits,
                  .setup = {.route = needs.route},
                  .seldom = needs.seldom};
  pattern.stateful = needs.traits[Bit(Trait::kCrowd)];
  for (const std::string& word : needs.settings) {
    constexpr std::string_view kAnySize = "=4096";
    const std::optional<Setting> setting =
        tuning.Adopt({word == NameOfVariable(word) ? word + std::string(kAnySize) : word});
    if (!setting) return std::nullopt;
    pattern.setup.settings.push_back(*setting);
  }
  return pattern;
}

Clue ClueOf(const Pattern& pattern) {
  return {Stored(pattern), pattern.site,
          pattern.family,  pattern.gave_up ? std::string(StemOf(*pattern.gave_up)) : "",
          pattern.signal,  pattern.stateful};
}

std::optional<Pattern> Restored(const Clue& clue, const Tuning& tuning) {
  std::optional<Pattern> pattern = Restored(clue.pattern, tuning);
  if (!pattern) return pattern;
  std::tie(pattern->site, pattern->family, pattern->signal, pattern->stateful) =
      std::tie(clue.site, clue.family, clue.signal, clue.stateful);
  for (int i = 0; i < kFunctionCount; ++i) {
    if (StemOf(Function{} + i) == clue.gave_up) pattern->gave_up = Function{} + i;
  }
  return pattern;
}

std::string FindingId(const Pattern& pattern) {
  if (Failure::IsReport(pattern.symptom.kind))
    return fmt::format("sanitizer-{:08x}", static_cast<uint32_t>(pattern.site));
  return fmt::format("{}-{:08x}", WordsFor(pattern.symptom),
                     StableHash<uint32_t>(fmt::format("{}", fmt::join(pattern.Names(), ","))));
}

}  // namespace mpifuzz
