#include "src/campaign/pattern.h"

namespace mpifuzz {
namespace {

// What is awkward about a pattern, apart from the calls and constructors that happen to show it.
Traits CoreOf(const Traits& needed) {
  Traits core = needed & TraitsOfSort(Sort::kCondition);
  for (int bit = kFirstFamilyBit; bit < kFirstLeafBit; ++bit) core[bit] = needed[bit];
  return core;
}

}  // namespace

bool SameBug(const Pattern& known, const Pattern& found, const Traits& minimal) {
  if (known.symptom.area != found.symptom.area) return false;
  const Traits known_core = CoreOf(known.needed), found_core = CoreOf(found.needed);
  const bool external = known.needed[Bit(Trait::kExternal32)];
  if (known_core.any() && known_core == found_core && external == found.needed[Bit(Trait::kExternal32)])
    return true;
  if (known.symptom.kind != found.symptom.kind) return false;
  // A pattern with nothing awkward in it covers far more than its bug, so it cannot claim an awkward one.
  if (known_core.none() && found_core.any()) return false;
  return known.Covers(minimal) || (known_core == found_core && found.Covers(known.needed));
}

}  // namespace mpifuzz
