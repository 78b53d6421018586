#include "src/generate/layout_maker.h"

#include <algorithm>

namespace mpifuzz {
namespace {

constexpr TypeId kRefused{-1};

// Past this, trees stop branching.
constexpr int kManyTypes = kLeafCount + 120;

Record DrawRecordOfLeaves(const Swarm& swarm, Choices& choices, const TypeTable& types, int64_t max_bytes) {
  Record record;
  const bool mixed = swarm.Has(Feature::kMixed) && !choices.OneIn(4);
  const int64_t members = !mixed ? 1 : choices.OneIn(16) ? choices.Between(5, 40) : choices.Between(2, 4);
  for (int64_t i = 0; i < members; ++i) {
    const TypeId leaf = choices.From(swarm.leaves);
    const int64_t count = !mixed || choices.OneIn(2) ? 1 : choices.Between(1, choices.OneIn(8) ? 64 : 4);
    const int64_t bytes = types.ShapeOf(leaf).bytes;
    const int64_t fitting = std::clamp<int64_t>((max_bytes - record.bytes) / bytes, i == 0 ? 1 : 0, count);
    if (fitting == 0) continue;
    if (record.members.empty() || record.members.back().type != leaf) record.members.push_back({leaf, 0});
    record.members.back().count += fitting;
    record.atoms += fitting;
    record.bytes += fitting * bytes;
  }
  if (record.members.size() == 1) return {{{record.members[0].type, 1}}, 1, record.bytes / record.atoms};
  return record;
}

}  // namespace

Record DrawRecord(const Swarm& swarm, Choices& choices, TypeTable& types, int64_t max_bytes) {
  Record record = DrawRecordOfLeaves(swarm, choices, types, max_bytes);
  if (record.members.size() == 1 || record.bytes * 4 > max_bytes || !choices.OneIn(5)) return record;
  // An array of one kind of struct inside another.
  const Record inner = DrawRecordOfLeaves(swarm, choices, types, max_bytes / 4);
  const Copies member =
      LayoutMaker(swarm, choices, types, inner).Make(inner.atoms * choices.Between(1, 3), 2, false);
  if (types.ShapeOf(member.type).bounds_agreed) {
    record.members.insert(record.members.begin() + choices.Between(0, std::ssize(record.members)), member);
    record.atoms += member.count;
    record.bytes += member.count * types.ShapeOf(member.type).bytes;
  }
  return record;
}

int64_t DrawRecords(const Swarm& swarm, Choices& choices, const Record& record) {
  if (swarm.Awkward(Feature::kEmpty, 40, choices)) return 0;
  const int64_t mean = swarm.mean_payload_bytes;
  if (swarm.at_thresholds)
    return std::max<int64_t>(1,
                             (mean - choices.Of({0, 0, 16, 64})) / record.bytes + choices.Of({-1, 0, 0, 1}));
  // Short messages and empty ones pull the mean down by about a tenth.
  const int64_t records = (choices.Between(1, mean * 11 / 5) + choices.Below(record.bytes)) / record.bytes;
  // Numbers with many divisors have many layouts.
  const int64_t step = choices.Of({1, 2, 4, 6, 12, 24, 60, 144});
  return std::max<int64_t>(1, records < 2 * step ? records : (records + choices.Below(step)) / step * step);
}

Copies LayoutMaker::MakeRepeatable(int64_t atoms, int depth) {
  const Copies copies = Make(atoms, depth, false);
  return {Repeatable(copies.type), copies.count};
}

Copies LayoutMaker::Make(int64_t atoms, int depth, bool may_overlap) {
  may_overlap_ = may_overlap;
  return Layout({0, atoms}, depth);
}

std::vector<Copies> LayoutMaker::InnerLevels(int64_t atoms, std::span<const TypeId> outermost) const {
  std::vector<Copies> levels;
  for (const auto& [slice, type, may_overlap] : made_) {
    const bool repeats =
        slice.atoms % record_.atoms == 0 && atoms % slice.atoms == 0 && types_.ShapeOf(type).bounds_agreed;
    if (slice.start == 0 && (repeats || slice.atoms == atoms) && !std::ranges::contains(outermost, type))
      levels.push_back({type, atoms / slice.atoms});
  }
  return levels;
}

TypeId LayoutMaker::Add(Node node) {
  if (std::ranges::contains(node.children, kRefused)) return kRefused;
  if (huge_ && swarm_.Has(Feature::kLargeCount) && !BrokenArgumentRule(node).empty()) node.large = true;
  const TypeTable::Added added = types_.Add(std::move(node));
  return added ? added.id : kRefused;
}

// The atom at `position`, and how many more of it follow in its member of the record.
Copies LayoutMaker::RunAt(int64_t position) const {
  if (record_.members.size() == 1) return {record_.members[0].type, kMaxMagnitude};
  position %= record_.atoms;
  auto member = record_.members.begin();
  for (; position >= member->count; ++member) position -= member->count;
  return {member->type, member->count - position};
}

// Pins a disputed extent, and widens one that would make copies overlap.
TypeId LayoutMaker::Repeatable(TypeId type) {
  const Shape& shape = types_.ShapeOf(type);
  const bool pinned = shape.bounds_agreed || (swarm_.Has(Feature::kUnpinned) && !choices_.OneIn(4));
  const bool fits = may_overlap_ || std::abs(shape.Extent()) >= shape.true_bounds.Extent();
  if (pinned && fits) return type;
  const TypeId resized = Add(Nodes().Resized(type));
  return resized == kRefused ? type : resized;
}

Copies LayoutMaker::Layout(Slice slice, int depth) {
  if (slice.atoms == 0) {
    return choices_.OneIn(2) ? Copies{choices_.From(swarm_.leaves), 0}
                             : Copies{Empty(depth), choices_.Between(1, 3)};
  }
  Copies copies = Repeating(slice, depth);
  for (int level = 0; level < depth; ++level) {
    const Copies outer = Nest(copies, slice, depth - level - 1);
    if (outer.type == kRefused) continue;
    copies = outer;
    made_.push_back({{slice.start % record_.atoms, slice.atoms / copies.count}, copies.type, may_overlap_});
    if (copies.count > 1 && types_.NodeOf(copies.type).constructor == Constructor::kResized &&
        level + 1 == depth) {
      return copies;  // Possibly interleaved on purpose.
    }
  }
  if (copies.count > 1) copies.type = Repeatable(copies.type);
  return copies;
}

// The slice as copies of an earlier subtree, or else of the shortest thing that repeats in it.
Copies LayoutMaker::Repeating(Slice slice, int depth) {
  const Copies run = RunAt(slice.start);
  if (!made_.empty() && choices_.OneIn(4)) {
    const Made& made = choices_.From(made_);
    const bool periodic = made.slice.atoms % record_.atoms == 0 || made.slice.atoms == slice.atoms;
    if (made.slice.start == slice.start % record_.atoms && slice.atoms % made.slice.atoms == 0 && periodic &&
        (may_overlap_ || !made.may_overlap)) {
      return {made.type, slice.atoms / made.slice.atoms};
    }
  }
  if (slice.atoms <= run.count) return {run.type, slice.atoms};
  const int64_t period = slice.atoms % record_.atoms == 0 ? record_.atoms : slice.atoms;
  const TypeId mixed = Mixed({slice.start, period}, depth);
  // Only huge types are refused, and they are never moved: any type will do for them.
  return {mixed == kRefused ? run.type : mixed, slice.atoms / period};
}

// A struct for a slice that holds different atoms.
TypeId LayoutMaker::Mixed(Slice slice, int depth) {
  std::vector<Copies> members;
  const auto inner_depth = [&] {
    return depth > 0 && choices_.OneIn(3) ? static_cast<int>(choices_.Between(1, std::clamp(depth - 1, 1, 3)))
                                          : 0;
  };
  if (slice.atoms > record_.atoms) {
    const int64_t rest = slice.atoms % record_.atoms, head = choices_.OneIn(3) ? rest : slice.atoms - rest;
    members.push_back(Layout({slice.start, head}, inner_depth()));
    members.push_back(Layout({slice.start + head, slice.atoms - head}, inner_depth()));
    return Struct(std::move(members));
  }
  for (int64_t done = 0; done < slice.atoms;) {
    int64_t atoms = std::min(RunAt(slice.start + done).count, slice.atoms - done);
    if (choices_.OneIn(8)) atoms = choices_.Between(1, std::min(slice.atoms - done, slice.atoms - 1));
    members.push_back(Layout({slice.start + done, atoms}, inner_depth()));
    done += atoms;
  }
  return Struct(std::move(members));
}

TypeId LayoutMaker::Struct(std::vector<Copies> members) {
  while (swarm_.Has(Feature::kEmpty) && choices_.OneIn(swarm_.Has(Feature::kUnpinned) ? 2 : 4)) {
    const Copies nothing = Layout({0, 0}, 1);
    members.insert(members.begin() + choices_.Between(0, std::ssize(members)), nothing);
  }
  return Add(Nodes().StructOf(members));
}

// Adds one level. The result covers the same slice as `inner`.
Copies LayoutMaker::Nest(Copies inner, Slice slice, int depth) {
  if (swarm_.constructors.empty()) return {kRefused};
  const Constructor constructor = choices_.From(swarm_.constructors);
  switch (constructor) {
    case Constructor::kDup:
      return {Add({.constructor = constructor, .children = {inner.type}}), inner.count};
    case Constructor::kPart:
      return {Decoded(inner.type), inner.count};
    case Constructor::kResized:
      if (inner.count > 3 && swarm_.Has(Feature::kInterleave) && choices_.OneIn(2))
        return Interleave(inner, depth == 0);
      return {Add(Nodes().Resized(inner.type)), inner.count};
    default:
      break;
  }
  const int64_t held = depth == 0 && choices_.OneIn(3) ? inner.count : choices_.DivisorOf(inner.count);
  const bool needs_extent =
      held > 1 || (constructor != Constructor::kStruct && !swarm_.Has(Feature::kUnpinned));
  const Copies copies{needs_extent ? Repeatable(inner.type) : inner.type, held};
  const TypeId outer = constructor == Constructor::kStruct
                           ? Split(copies, {slice.start, slice.atoms / inner.count * held}, depth)
                           : Add(Nodes().Holding(constructor, copies));
  return {outer, inner.count / held};
}

// A struct whose members divide the copies among them, some with trees of their own.
TypeId LayoutMaker::Split(Copies copies, Slice slice, int depth) {
  const int64_t atoms_per_copy = slice.atoms / copies.count;
  const Numbers parts = Nodes().Partition(copies.count);
  std::vector<Copies> members;
  members.reserve(parts.size());
  for (const int64_t part : parts) {
    const bool branches = parts.size() < 8 && types_.end() < kManyTypes && choices_.OneIn(2);
    const int branch_depth = std::min(choices_.Of({0, 0, 1, 1, 2}), depth + 1);
    members.push_back(branches ? Layout({slice.start, part * atoms_per_copy}, branch_depth)
                               : Copies{copies.type, part});
  }
  return Struct(std::move(members));
}

// The columns of a matrix, each resized to one cell so that they fall between one another.
Copies LayoutMaker::Interleave(Copies inner, bool outermost) {
  const int64_t cells = outermost ? inner.count : choices_.DivisorOf(inner.count);
  const int64_t rows = choices_.DivisorOf(cells), columns = cells / rows;
  const TypeId cell = Repeatable(inner.type);
  const TypeId column = Add({.constructor = Constructor::kVector,
                             .count = rows,
                             .blocklength = 1,
                             .stride = columns,
                             .children = {cell}});
  const TypeId narrow = Add(
      {.constructor = Constructor::kResized, .extent = types_.ShapeOf(cell).Extent(), .children = {column}});
  if (outermost) return {narrow, columns};
  return {Add({.constructor = Constructor::kContiguous, .count = columns, .children = {narrow}}),
          inner.count / cells};
}

// The same type, rebuilt from what MPI_Type_get_contents returns for it.
TypeId LayoutMaker::Decoded(TypeId type) {
  const TypeId original = types_.Original(type);
  if (IsLeaf(original) || types_.NodeOf(original).children.size() > 8) return kRefused;
  Node rebuilt = types_.NodeOf(original);
  for (int64_t i = 0; i < std::ssize(rebuilt.children); ++i) {
    TypeId& child = rebuilt.children[i];
    if (IsLeaf(child)) continue;
    child = Add({.constructor = Constructor::kPart, .index = i, .children = {type}});
    if (child == kRefused) return kRefused;
    if (const TypeId deeper = choices_.OneIn(3) ? Decoded(child) : kRefused; deeper != kRefused)
      child = deeper;
  }
  return Add(std::move(rebuilt));
}

TypeId LayoutMaker::Empty(int depth) {
  const auto draw = [&] {
    const Constructor constructor =
        swarm_.constructors.empty() ? Constructor::kDup : choices_.From(swarm_.constructors);
    return constructor < Constructor::kStruct || constructor == Constructor::kDarray
               ? constructor
               : Constructor::kContiguous;
  };
  const TypeId leaf = choices_.From(swarm_.leaves);
  const std::vector<Copies> no_members(choices_.Below(2), {leaf, 0});
  const bool as_struct = swarm_.features.Has(Constructor::kStruct) && choices_.OneIn(6);
  TypeId type = Add(as_struct ? Nodes().StructOf(no_members) : Nodes().Holding(draw(), {leaf, 0}));
  for (int level = 0; level < depth && choices_.OneIn(3) && type != kRefused; ++level) {
    if (choices_.OneIn(2)) {
      type = Add(Nodes().Resized(type));
    } else {
      const Constructor outer = draw();
      type = Add(Nodes().Holding(outer, {type, choices_.Between(1, 3)}));
    }
  }
  return type == kRefused ? leaf : type;
}

}  // namespace mpifuzz
