#include "src/campaign/kinship.h"

#include <algorithm>
#include <set>

#include "src/campaign/gist.h"

namespace mpifuzz {
namespace {

bool Share(const Words& a, const Words& b) { return std::ranges::find_first_of(a, b) != a.end(); }
bool Clash(const Words& a, const Words& b) { return !a.empty() && !b.empty() && !Share(a, b); }
bool Differ(const Pattern& a, const Pattern& b, Trait trait) {
  return a.needed[Bit(trait)] != b.needed[Bit(trait)];
}

Words SettingsOf(const Pattern& pattern, SettingKind kind) {
  Words settings;
  for (const Setting& setting : pattern.setup.settings) {
    if (setting.kind == kind) settings.emplace(setting.Essence());
  }
  return settings;
}

// "ucx" for "tcp:ucx": a library has one layer of code for it, whatever lies below.
std::string_view LayerOf(std::string_view route) { return route.substr(route.find(':') + 1); }

bool NeedsCut(const Pattern& pattern) {
  return pattern.needed[Bit(Trait::kOver256)] || !SettingsOf(pattern, SettingKind::kSize).empty();
}

bool SetupsAgree(const Pattern& a, const Pattern& b, const Gist& gist) {
  // Any limit on any route can put the end of a fragment inside an element.
  if (NeedsCut(a) && NeedsCut(b) && gist.has_awkward_data) return true;
  return LayerOf(a.setup.route) == LayerOf(b.setup.route) &&
         SettingsOf(a, SettingKind::kChoice) == SettingsOf(b, SettingKind::kChoice) &&
         SettingsOf(a, SettingKind::kSize).empty() == SettingsOf(b, SettingKind::kSize).empty();
}

bool SamePart(const Pattern& known, const Pattern& found) {
  // An odd answer where libraries may differ can come from a known bug, but cannot explain a violation.
  // A crash between calls can come from any.
  const bool same_area = known.symptom.area == found.symptom.area ||
                         found.symptom.area == Area::kBetweenCalls ||
                         (known.symptom.area == Area::kBounds && found.symptom.area == Area::kDisputedBounds);
  return same_area && !Differ(known, found, Trait::kExternal32) && known.seldom == found.seldom &&
         SettingsOf(known, SettingKind::kAlgorithm) == SettingsOf(found, SettingKind::kAlgorithm);
}

// What each needs was tried in the other's place, and made it pass.
bool NeedOtherCode(const Pattern& known, const Pattern& found, const Gist& a, const Gist& b) {
  if (Clash(a.leaves, b.leaves) || Clash(a.families, b.families)) return true;
  if (StatusesDiffer(known.symptom, known.needed, found.needed)) return true;
  // Each constructor checks and stores its arguments by itself.
  if (known.symptom.area == Area::kLifetime && Clash(a.constructors, b.constructors)) return true;
  if (a.is_of_operation && b.is_of_operation) return false;
  if (Differ(known, found, Trait::kCollective) || Differ(known, found, Trait::kOneSided) ||
      Differ(known, found, Trait::kFile) ||
      (known.symptom.kind == Failure::kHang) != (found.symptom.kind == Failure::kHang))
    return true;
  if (a.is_of_lifetime && b.is_of_lifetime) return false;
  return Clash(a.calls, b.calls) || Clash(a.lone_constructor, b.lone_constructor) ||
         (known.symptom.area == Area::kTransfer && Differ(known, found, Trait::kBlockingCollective));
}

// With nothing awkward in either, little more than equality shows one cause.
bool PlainPatternsAgree(const Pattern& known, const Pattern& found, const Gist& a, const Gist& b) {
  if (known.symptom != found.symptom || a.manner != b.manner) return false;
  if (IsOfProgram(known.needed)) return a.calls == b.calls;
  return found.Covers(known.needed) ||
         (known.symptom.area != Area::kTransfer && a.constructors == b.constructors);
}

// What leaks is an object, whichever calls then use it.
bool LeakSameObject(const Pattern& known, const Gist& a, const Gist& b) {
  const bool persistent = a.manner.contains("style=persistent");
  return known.symptom.area == Area::kMemory && a.subjects == b.subjects &&
         persistent == b.manner.contains("style=persistent") && (persistent || !a.subjects.empty());
}

// One call refuses both, for one subject or for leaves that it does not know.
bool GiveUpAlike(const Pattern& known, const Pattern& found, const Gist& a, const Gist& b) {
  if (!known.gave_up || known.gave_up != found.gave_up || known.symptom != found.symptom) return false;
  const auto is_of_leaf = [](const Gist& gist) {
    return !gist.families.empty() && gist.subjects == gist.families;
  };
  return (!a.subjects.empty() && a.subjects == b.subjects && a.calls == b.calls &&
          !Clash(a.lone_constructor, b.lone_constructor)) ||
         (is_of_leaf(a) && is_of_leaf(b));
}

Kinship KinshipOfReports(const Pattern& known, const Pattern& found) {
  // Libraries generate a copying routine for each basic type, all with the same fault, or repeat a line.
  const bool same = known.site == found.site || (known.family != 0 && known.family == found.family);
  return same && known.symptom.area == found.symptom.area ? Kinship::kSame : Kinship::kUnrelated;
}

Kinship KinshipOfGists(const Pattern& known, const Pattern& found, const Traits& minimal) {
  const Gist a = GistOf(known.needed), b = GistOf(found.needed);
  const bool same_site = known.site != 0 && known.site == found.site;
  if (same_site && !IsOfProgram(known.needed) && !IsOfProgram(found.needed)) return Kinship::kSame;
  if (!SamePart(known, found)) {
    // A case that was not minimized still has settings that it does not need.
    const bool may_contain = known.symptom == found.symptom && Share(a.subjects, b.subjects) &&
                             known.Covers(minimal) && found.setup.Includes(known.setup) &&
                             found.setup.settings.size() > 2;
    return may_contain ? Kinship::kRelated : Kinship::kUnrelated;
  }
  // Every way to make a communicator calls the same few collectives.
  if (known.symptom.area == Area::kCommunicators && !SettingsOf(known, SettingKind::kAlgorithm).empty())
    return Kinship::kSame;
  // Programs reach the same few copying routines in many ways.
  if (same_site && (a.is_of_lifetime || !Clash(a.calls, b.calls)) &&
      (a.subjects == b.subjects || Share(a.subjects, b.subjects)))
    return Kinship::kSame;
  if (LeakSameObject(known, a, b) || (GiveUpAlike(known, found, a, b) && SetupsAgree(known, found, a)))
    return Kinship::kSame;
  if (found.seldom && known.symptom == found.symptom &&
      (known.Covers(found.needed) || found.Covers(known.needed)))
    return Kinship::kSame;
  // A pattern covers more than its bug, so it cannot claim a failure that needs something more.
  const bool needs_more = !std::ranges::includes(a.subjects, b.subjects) ||
                          (a.subjects.empty() && !std::ranges::includes(a.manner, b.manner));
  const bool other_site = known.site != 0 && found.site != 0 && !same_site;
  if (!needs_more && known.symptom == found.symptom && known.Covers(minimal) &&
      found.setup.Includes(known.setup) && SetupsAgree(known, found, a) &&
      (!other_site || !a.subjects.empty()))
    return Kinship::kSame;
  if (!NeedOtherCode(known, found, a, b) && a.subjects == b.subjects && SetupsAgree(known, found, a)) {
    // One bad value or freed object can crash, give an error or move wrong bytes. A feature of MPI can have
    // many bugs.
    const bool same_collective =
        known.needed[Bit(Trait::kCollective)] && !a.calls.empty() && a.calls == b.calls;
    if (a.has_awkward_data || a.is_of_lifetime ||
        (!a.subjects.empty() && (same_collective || known.needed == found.needed)))
      return Kinship::kSame;
    const bool alike = known.symptom == found.symptom && a.calls == b.calls &&
                       !Differ(known, found, Trait::kRepeated) && NeedsCut(known) == NeedsCut(found);
    if (a.subjects.empty() ? !other_site && PlainPatternsAgree(known, found, a, b) : alike)
      return Kinship::kSame;
  }
  const bool akin = Share(a.subjects, b.subjects) || Share(a.calls, b.calls) ||
                    (known.symptom == found.symptom && known.Covers(minimal));
  return akin ? Kinship::kRelated : Kinship::kUnrelated;
}

// Versions tell bugs apart, since two seldom begin and end together.
Kinship WeighedBySpread(Kinship kinship, const Results& a, const Results& b) {
  bool both_pass = false;
  for (const auto& [library, result] : a) {
    const auto other = b.find(library);
    if (other == b.end() || result == Result::kSkipped || other->second == Result::kSkipped) continue;
    if (result != other->second) return std::min(kinship, Kinship::kRelated);
    both_pass |= result == Result::kPasses;
  }
  return kinship == Kinship::kRelated && both_pass ? Kinship::kSame : kinship;
}

}  // namespace

Kinship KinshipOf(const Pattern& known, const Pattern& found, const Traits& minimal) {
  if (known.symptom.area == Area::kSanitized || found.symptom.area == Area::kSanitized)
    return KinshipOfReports(known, found);
  const Kinship kinship = KinshipOfGists(known, found, minimal);
  return known.site != 0 && known.site == found.site ? kinship
                                                     : WeighedBySpread(kinship, known.spread, found.spread);
}

bool StatusesDiffer(const Symptom& symptom, const Traits& a, const Traits& b) {
  return symptom.area == Area::kStatus &&
         GistOf(a).manner.contains("persistent") != GistOf(b).manner.contains("persistent");
}

bool KeepsSubject(const Traits& needed, const Traits& fewer) {
  if (!IsOfProgram(needed)) {
    // With only these left, it would hide every other bug of the operation.
    const Traits everyday =
        (TraitsOfSort(Sort::kOperation) | TraitsOfSort(Sort::kShape)) & ~ConstructorTraits();
    return (fewer & ~everyday).any() || (needed & ~everyday).none();
  }
  const Gist before = GistOf(needed), after = GistOf(fewer);
  const int blocking = Bit(Trait::kBlockingCollective);
  return !after.subjects.empty() && before.subjects == after.subjects && needed[blocking] == fewer[blocking];
}

}  // namespace mpifuzz
