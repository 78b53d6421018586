#include "src/recording/mistakes.h"

#include "src/case/validate.h"
#include "src/model/entries.h"
#include "src/recording/type_copier.h"

namespace mpifuzz {
namespace {

// Only where that is certain: not by an extent that libraries differ on, or that moving its objects has
// changed.
bool IsOverlapping(const Recording& recording, const Use::Data& data) {
  TypeTable types;
  const TypeCopier::Copy copy = TypeCopier(recording, types).Of(data.type, data.bottom);
  if (!copy.type || copy.moved_levels > 1 || !types.ShapeOf(*copy.type).true_bounds_agreed) return false;
  const bool has_sure_extent = copy.moved_levels == 0 && types.ShapeOf(*copy.type).bounds_agreed;
  int64_t count = has_sure_extent ? data.count : std::min<int64_t>(data.count, 1);
  while (count > 0 && !ObjectBounds(types, {count, *copy.type})) count /= 2;
  return count > 0 && Overlaps(types, *copy.type, count);
}

}  // namespace

std::vector<Mistake> MistakesIn(const Recording& recording) {
  std::vector<Mistake> mistakes;
  for (const RecordedType& type : recording.types) {
    const std::string_view rule = BrokenArgumentRule(type.node);
    if (!rule.empty() && type.maker >= 0)
      mistakes.push_back({&recording.uses[type.maker], std::string(rule)});
  }
  for (const Use& use : recording.uses) {
    if (std::ranges::any_of(use.data, &Use::Data::uncommitted))
      mistakes.push_back({&use, "a type must be committed before it is used to move data (MPI 4.1, 5.1.9)"});
    if (use.data[kWritten].type >= kLeafCount && IsOverlapping(recording, use.data[kWritten]))
      mistakes.push_back(
          {&use, "the entries of a buffer that is written must not overlap (MPI 4.1, 5.1.11)"});
  }
  for (const RecordedRank& rank : recording.by_rank) {
    for (const Event& event : rank.finalizing ? rank.pending : std::vector<Event>()) {
      const Use& use = recording.uses[event.use];
      if (use.kind == CallKind::kMessage && event.peer[kWritten] != kNobody)
        mistakes.push_back({&use,
                            "this receive was still pending at MPI_Finalize, before which it must be "
                            "completed (MPI 4.1, 11.2.2)"});
    }
  }
  return mistakes;
}

}  // namespace mpifuzz
