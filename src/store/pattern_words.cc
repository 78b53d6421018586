#include "src/store/pattern_words.h"

#include <fmt/format.h>

#include "src/case/line.h"
#include "src/case/text_file.h"

namespace mpifuzz {

Needs NeedsIn(const StoredPattern& pattern) {
  Needs needs;
  for (const std::string& word : WordsOf(pattern.needs)) {
    if (const std::optional<int> bit = TraitBit(word)) {
      needs.traits.set(*bit);
    } else if (IsRouteName(Lowered(word))) {
      needs.route = Lowered(word);
    } else if (Lowered(word) == kSeldomWord) {
      needs.seldom = true;
    } else if (NameOfVariable(word).contains('_')) {
      needs.settings.push_back(word);
    } else {
      needs.unknown_word = word;
    }
  }
  return needs;
}

std::string ProblemIn(const StoredPattern& pattern) {
  const std::string_view symptom = pattern.symptom;
  const size_t dash = symptom.find('-');
  if (!std::ranges::contains(kSanitizerWords, symptom) &&
      (!std::ranges::contains(kAreaWords, symptom.substr(0, dash)) ||
       !std::ranges::contains(kFailureWords, symptom.substr(dash + 1))))
    return fmt::format("{:?} is no symptom, such as transfer-wrong", symptom);
  const std::string word = NeedsIn(pattern).unknown_word;
  return word.empty() ? "" : fmt::format("{:?} is no trait, route or setting", word);
}

}  // namespace mpifuzz
