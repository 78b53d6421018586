#include "src/campaign/pattern.h"

namespace mpifuzz {
namespace {

Traits Range(const Traits& traits, int first, int end) {
  Traits part;
  for (int bit = first; bit < end; ++bit) part[bit] = traits[bit];
  return part;
}

Traits Conditions(const Pattern& pattern) { return pattern.needed & TraitsOfSort(Sort::kCondition); }
Traits Families(const Pattern& pattern) { return Range(pattern.needed, kFirstFamilyBit, kFirstLeafBit); }
Traits Constructors(const Pattern& pattern) { return Range(pattern.needed, kFirstConstructorBit, kFirstFamilyBit); }

// What a bug is about, apart from the calls, constructors and circumstances that happen to show it.
Traits Essence(const Pattern& pattern) { return Conditions(pattern) | Families(pattern); }
Traits Circumstances(const Pattern& pattern) { return pattern.needed & TraitsOfSort(Sort::kCircumstance); }

bool SameCode(const Pattern& known, const Pattern& found) {
  // An odd answer where libraries may differ can come from a known bug, but cannot explain a violation.
  const bool same_area = known.symptom.area == found.symptom.area ||
                         (known.symptom.area == Area::kBounds && found.symptom.area == Area::kDisputedBounds);
  return same_area && known.needed[Bit(Trait::kExternal32)] == found.needed[Bit(Trait::kExternal32)];
}

}  // namespace

Kinship KinshipOf(const Pattern& known, const Pattern& found, const Traits& minimal) {
  if (known.site != 0 && known.site == found.site) return Kinship::kSame;
  const bool same_kind = known.symptom.kind == found.symptom.kind;
  const bool plain = Essence(known).none(), found_plain = Essence(found).none();
  // A pattern with nothing awkward in it covers far more than its bug, so it cannot claim an awkward one.
  const bool claims = !plain || (found_plain && (Circumstances(known).any() || Circumstances(found).none()));
  if (known.symptom == found.symptom && known.site == found.site && claims && known.Covers(minimal)) return Kinship::kSame;
  if (!SameCode(known, found)) return Kinship::kUnrelated;
  if (!plain && Essence(known) == Essence(found)) return Kinship::kSame;
  if (Conditions(known).any() && Conditions(known) == Conditions(found) && same_kind) return Kinship::kSame;
  if (known.gave_up && known.gave_up == found.gave_up) return Kinship::kRelated;
  const Traits shared = (Circumstances(known) & Circumstances(found)) | (Constructors(known) & Constructors(found));
  if ((Essence(known) & Essence(found)).any()) return Kinship::kRelated;
  if (!plain || !found_plain) return shared.any() || known.Covers(minimal) ? Kinship::kDistant : Kinship::kUnrelated;
  if (same_kind && Circumstances(known) == Circumstances(found) && found.Covers(known.needed)) return Kinship::kSame;
  return shared.any() ? Kinship::kRelated : Kinship::kUnrelated;
}

}  // namespace mpifuzz
