#include "src/campaign/pattern.h"

#include <algorithm>
#include <set>

#include "src/model/append.h"

namespace mpifuzz {
namespace {

Traits Range(const Traits& traits, int first, int end) {
  Traits part;
  for (int bit = first; bit < end; ++bit) part[bit] = traits[bit];
  return part;
}

Traits Conditions(const Pattern& pattern) { return pattern.needed & TraitsOfSort(Sort::kCondition); }
Traits Families(const Pattern& pattern) { return Range(pattern.needed, kFirstFamilyBit, kFirstLeafBit); }
Traits Constructors(const Pattern& pattern) {
  return Range(pattern.needed, kFirstConstructorBit, kFirstFamilyBit);
}

// What a bug is about, apart from the calls, constructors and circumstances that happen to show it.
// A constructor counts if no other can stand in for it: libraries have separate code for these.
Traits Essence(const Pattern& pattern) {
  return Conditions(pattern) | Families(pattern) |
         Range(pattern.needed, kFirstConstructorBit + static_cast<int>(Constructor::kDup), kFirstFamilyBit);
}

// Whether each needs a single constructor, and of another family: a stride, a list of blocks or an array.
bool ShapesConflict(const Pattern& a, const Pattern& b) {
  Traits families = Traits().set(Bit(Trait::kStrided)).set(Bit(Trait::kListed));
  for (const Constructor array : {Constructor::kSubarray, Constructor::kDarray})
    families.set(kFirstConstructorBit + static_cast<int>(array));
  const Traits of_a = a.needed & families, of_b = b.needed & families;
  return !(a.needed | b.needed)[Bit(Trait::kNested)] && of_a.any() && of_b.any() && (of_a & of_b).none();
}

Traits Circumstances(const Pattern& pattern) { return pattern.needed & TraitsOfSort(Sort::kCircumstance); }

bool PlainPatternsRelated(const Pattern& a, const Pattern& b) {
  // Long messages take other code than short ones.
  if (a.needed[Bit(Trait::kOver256)] != b.needed[Bit(Trait::kOver256)]) return false;
  const Traits of_a = Constructors(a), of_b = Constructors(b);
  const bool share_constructor = (of_a & of_b).any();
  if ((Circumstances(a) & Circumstances(b)).any()) return share_constructor || of_a.none() || of_b.none();
  // A bug in how levels combine shows with almost any constructors.
  const bool both_nest = (a.needed & b.needed)[Bit(Trait::kNested)] && a.symptom == b.symptom;
  return (Circumstances(a) | Circumstances(b)).none() && (share_constructor || both_nest);
}

bool SameCode(const Pattern& known, const Pattern& found) {
  // An odd answer where libraries may differ can come from a known bug, but cannot explain a violation.
  // A crash between calls can come from any.
  const bool same_area = known.symptom.area == found.symptom.area ||
                         found.symptom.area == Area::kBetweenCalls ||
                         (known.symptom.area == Area::kBounds && found.symptom.area == Area::kDisputedBounds);
  return same_area && known.needed[Bit(Trait::kExternal32)] == found.needed[Bit(Trait::kExternal32)];
}

using Core = std::set<std::string>;

// Options that most programs have in some form. They are what a failure is about only if it needs nothing
// else.
bool IsEveryday(const std::string& name) {
  return name == "again" || name == "root" || name == "distance" || name == "pending" ||
         name.ends_with("=nonblocking") || name.starts_with("post=") ||
         (name.starts_with("traffic=") && name != "traffic=null");
}

// What a program's failure is about, in terms that leave out what libraries share code for: which collective
// shows it, which end is persistent, which predefined operation is used, how MPI_PROC_NULL comes in.
Core CoreOf(const Traits& needed) {
  Core core, ways;
  const auto verbs = NamesOf(Gathering{});
  for (std::string name : TraitNames(needed & TraitsOfSort(Sort::kOption))) {
    if (name.starts_with("op=")) name = name.starts_with("op=user") ? "op=user" : "op";
    if (name.ends_with("=persistent")) name = "persistent";
    if (name.starts_with("ignored=")) name = "ignored";
    if (name == "graph" || name == "dist_graph_adjacent") name = "dist_graph";
    if (name == "after:comm_create") name = "after:comm_split";
    if (name == "traffic=halo") name = "traffic=null";
    if (name == "rounds" || name == "burst") name = "again";
    if (IsEveryday(name)) {
      ways.insert(name);
    } else if (std::ranges::find(verbs, name) == verbs.end()) {
      core.insert(name);
    }
  }
  // Beside something else, these are only the way to make it show.
  const auto is_indexing = [](const std::string& name) {
    return name.starts_with("by=") && (name.ends_with("any") || name.ends_with("some"));
  };
  if (std::ranges::any_of(core, is_indexing)) core.erase("nulls");
  if (core.size() > 1 && std::erase_if(core, is_indexing) > 0) core.insert("by");
  return core.empty() ? ways : core;
}

// A style of calling is too common to say that two failures have one cause.
bool IsTelling(const Core& core) {
  return std::ranges::any_of(
      core, [](const std::string& name) { return name != "persistent" && !IsEveryday(name); });
}

Kinship KinshipOfPrograms(const Pattern& known, const Pattern& found) {
  if ((known.needed ^ found.needed)[Bit(Trait::kOneSided)]) return Kinship::kUnrelated;
  const Core of_known = CoreOf(known.needed), of_found = CoreOf(found.needed);
  Core shared;
  std::ranges::set_intersection(of_known, of_found, std::inserter(shared, shared.end()));
  const Traits options = TraitsOfSort(Sort::kOption);
  const bool same_options = (known.needed & options) == (found.needed & options);
  const Traits differing = (Essence(known) ^ Essence(found)).reset(Bit(Trait::kSeveralLayouts));
  const bool same_data = (Essence(known) & Essence(found)).any() && differing.none();
  if (!IsTelling(shared) && !same_data && !same_options) return Kinship::kUnrelated;
  if (known.site != 0 && known.site == found.site) return Kinship::kSame;
  const int blocking = Bit(Trait::kBlockingCollective);
  if (known.needed[blocking] != found.needed[blocking] && known.symptom.area == Area::kTransfer)
    return Kinship::kDistant;
  // Young parts of a library have many bugs behind the same options. One that shows in another way, or needs
  // less of the data than the known one, is not taken for it.
  const bool shows_alike = known.symptom.area == found.symptom.area &&
                           (known.symptom.kind == Failure::kHang) == (found.symptom.kind == Failure::kHang);
  if (!shows_alike || (Conditions(known) & ~Conditions(found) & differing).any()) return Kinship::kDistant;
  const bool data_agrees = same_data || (IsTelling(shared) && Conditions(known) == Conditions(found));
  if (of_known == of_found)
    return known.symptom == found.symptom && data_agrees ? Kinship::kSame : Kinship::kRelated;
  if (known.gave_up && known.gave_up == found.gave_up) return Kinship::kRelated;
  const bool mostly_shared = 5 * shared.size() >= 2 * (of_known.size() + of_found.size());
  return known.symptom == found.symptom && mostly_shared ? Kinship::kRelated : Kinship::kDistant;
}

Kinship KinshipOfSteps(const Pattern& known, const Pattern& found, const Traits& minimal) {
  if (known.symptom.area == Area::kSanitized || found.symptom.area == Area::kSanitized) {
    if (known.site == found.site) return Kinship::kSame;
    // Libraries generate a copying routine for each basic type, all with the same fault, or repeat a line.
    return known.family != 0 && known.family == found.family ? Kinship::kRelated : Kinship::kUnrelated;
  }
  if (IsOfProgram(known.needed) || IsOfProgram(found.needed)) {
    return known.Explains({found.symptom, 0, minimal, found.site, {}, known.setup})
               ? Kinship::kSame
               : KinshipOfPrograms(known, found);
  }
  if (known.site != 0 && known.site == found.site) return Kinship::kSame;
  const bool same_kind = known.symptom.kind == found.symptom.kind;
  const bool plain = Essence(known).none(), found_plain = Essence(found).none();
  // A pattern with nothing awkward in it covers far more than its bug, so it cannot claim an awkward one.
  const bool claims = !plain || (found_plain && (Circumstances(known).any() || Circumstances(found).none()));
  if (known.symptom == found.symptom && known.site == found.site && claims && known.Covers(minimal))
    return Kinship::kSame;
  if (!SameCode(known, found)) return Kinship::kUnrelated;
  // Each constructor computes its own bounds.
  if (known.symptom.area == Area::kBounds && ShapesConflict(known, found)) return Kinship::kDistant;
  const bool same_conditions = Conditions(known).any() && Conditions(known) == Conditions(found) && same_kind;
  if ((same_conditions || (!plain && Essence(known) == Essence(found))) && !ShapesConflict(known, found))
    return Kinship::kSame;
  // Outside transfers an area is little code, and the same signal there seldom has three causes.
  if (known.signal != 0 && known.signal == found.signal && known.symptom.area != Area::kTransfer)
    return Kinship::kRelated;
  if (known.gave_up && known.gave_up == found.gave_up) return Kinship::kRelated;
  const Traits shared =
      (Circumstances(known) & Circumstances(found)) | (Constructors(known) & Constructors(found));
  if ((Essence(known) & Essence(found)).any()) return Kinship::kRelated;
  if (!plain || !found_plain)
    return shared.any() || known.Covers(minimal) ? Kinship::kDistant : Kinship::kUnrelated;
  if (same_kind && Circumstances(known) == Circumstances(found) && found.Covers(known.needed))
    return Kinship::kSame;
  return PlainPatternsRelated(known, found) ? Kinship::kRelated
         : shared.any()                     ? Kinship::kDistant
                                            : Kinship::kUnrelated;
}

std::set<std::string_view> SettingsOf(const Pattern& pattern, SettingKind kind) {
  std::set<std::string_view> settings;
  for (const Setting& setting : pattern.setup.settings) {
    if (setting.kind == kind) settings.insert(setting.Essence());
  }
  return settings;
}

// Any limit on any route can put the end of a fragment inside an element of any wide type.
bool NeedSameCut(const Pattern& a, const Pattern& b) {
  const Traits telling =
      Traits(TraitsOfSort(Sort::kCondition)).set(Bit(Trait::kMixed)).set(Bit(Trait::kPackedMessage)) |
      TraitsOfSort(Sort::kOption);
  return !SettingsOf(a, SettingKind::kSize).empty() && !SettingsOf(b, SettingKind::kSize).empty() &&
         a.symptom == b.symptom && (a.needed & telling) == (b.needed & telling);
}

}  // namespace

bool IsOfProgram(const Traits& traits) {
  return (traits & TraitsOfSort(Sort::kOption)).any() || traits[Bit(Trait::kMessages)] ||
         traits[Bit(Trait::kCollective)] || traits[Bit(Trait::kOneSided)];
}

bool KeepsCore(const Traits& needed, const Traits& fewer) {
  if (!IsOfProgram(needed)) return true;
  const Core core = CoreOf(fewer);
  const int blocking = Bit(Trait::kBlockingCollective);
  // Most steps have several layouts.
  const Traits conditions = needed & TraitsOfSort(Sort::kCondition);
  const bool keeps_conditions =
      (conditions & ~Traits().set(Bit(Trait::kUnlikeEnds)).set(Bit(Trait::kSeveralLayouts))).any() &&
      Includes(fewer, conditions);
  return (IsTelling(core) || keeps_conditions) && core == CoreOf(needed) &&
         needed[blocking] == fewer[blocking];
}

std::vector<std::string> Pattern::Names() const {
  std::vector<std::string> names = TraitNames(needed);
  Append(names, setup.Essence());
  return names;
}

Kinship KinshipOf(const Pattern& known, const Pattern& found, const Traits& minimal) {
  const Kinship kinship = KinshipOfSteps(known, found, minimal);
  const bool same_site = known.site != 0 && known.site == found.site;
  if (same_site) return kinship;
  // Each algorithm is a little code of its own.
  const std::set algorithms = SettingsOf(known, SettingKind::kAlgorithm);
  if (algorithms != SettingsOf(found, SettingKind::kAlgorithm)) return Kinship::kUnrelated;
  if (!algorithms.empty())
    return Conditions(known) == Conditions(found) ? Kinship::kSame : std::max(kinship, Kinship::kRelated);
  if (NeedSameCut(known, found)) return Kinship::kSame;
  if (known.setup.Includes(found.setup) && found.setup.Includes(known.setup)) return kinship;
  // Other settings and routes may only cut the data in another place.
  return kinship == Kinship::kSame ? Kinship::kRelated : std::min(kinship, Kinship::kDistant);
}

}  // namespace mpifuzz
