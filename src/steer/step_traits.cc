#include "src/steer/step_traits.h"

#include <algorithm>
#include <climits>
#include <numeric>
#include <ranges>
#include <utility>

#include "src/case/workload.h"
#include "src/model/blocks.h"

namespace mpifuzz {
namespace {

using enum Trait;

void Note(Traits& traits, Trait trait, bool holds = true) {
  if (holds) traits.set(Bit(trait));
}

constexpr int64_t kMany = 100;

void NoteSize(Traits& traits, int64_t bytes) {
  Note(traits, kNoData, bytes == 0);
  Note(traits, kOver256, bytes > 256);
  Note(traits, kOver4K, bytes > 4096);
  Note(traits, kOver64K, bytes > 65536);
  Note(traits, kOver2G, bytes > INT_MAX);
}

Traits OfLeaf(TypeId id) {
  const Leaf& leaf = LeafOf(id);
  Traits traits;
  if (leaf.IsPair()) traits = OfLeaf(leaf.first);
  // Leaving the commonest out keeps them from becoming part of a pattern by accident.
  if (leaf.family != Family::kPlain) traits.set(kFirstFamilyBit + static_cast<int>(leaf.family));
  if (leaf.IsComplex()) traits.set(kFirstFamilyBit + static_cast<int>(Family::kComplex));
  if (id != TypeId::kCHAR) traits.set(kFirstLeafBit + Index(id));
  Note(traits, kMultiByte, leaf.bytes > 1);
  Note(traits, kFloating, leaf.floating);
  Note(traits, kTwoBytes, leaf.bytes == 2);
  Note(traits, kFourBytes, leaf.bytes == 4);
  Note(traits, kEightBytes, leaf.bytes == 8);
  return traits;
}

bool IsAvoided(const Traits& step, std::span<const Traits> avoided) {
  return std::ranges::any_of(avoided, [&](const Traits& needed) { return Includes(step, needed); });
}

bool HasGaps(const Shape& shape) { return shape.bytes != shape.Extent() || shape.true_bounds.lower != 0; }

bool CopiesMeet(const Shape& shape, int64_t copies) {
  return copies > 1 && shape.bytes > 0 && std::abs(shape.Extent()) < shape.true_bounds.Extent();
}

void NoteBlocks(Traits& traits, const TypeTable& types, const Node& node) {
  Note(traits, kListed);
  Note(traits, kManyBlocks, node.displacements.size() > 32);
  std::optional<Bounds> previous;
  for (size_t i = 0; i < node.displacements.size(); ++i) {
    const Shape& child = types.ShapeOf(ChildAt(node, i));
    const int64_t copies = BlocklengthAt(node, i);
    Note(traits, kEmptyBlock, copies == 0);
    Note(traits, kNegativeDisplacement, node.displacements[i] < 0);
    Note(traits, kCrowded, CopiesMeet(child, copies));
    if (copies == 0 || child.bytes == 0) continue;
    const int64_t offset = node.displacements[i] * (CountsExtents(node.constructor) ? child.Extent() : 1);
    const Bounds span = SpanOfCopies(child, copies), block{offset + span.lower, offset + span.upper};
    Note(traits, kUnordered, previous && block.lower < previous->lower);
    Note(traits, kCrowded, previous && block.lower < previous->upper && previous->lower < block.upper);
    previous = block;
  }
}

void NoteArray(Traits& traits, const Node& node) {
  Note(traits, kMultiDimensional, node.sizes.size() > 1);
  Note(traits, kFortranOrder, node.order == kOrderFortran);
  for (const int64_t distribution : node.distribs) {
    Note(traits, kCyclic, distribution == kDistributeCyclic);
    Note(traits, kBlocked, distribution == kDistributeBlock);
  }
}

Traits OfNode(const TypeTable& types, TypeId id) {
  const Node& node = types.NodeOf(id);
  const Shape& shape = types.ShapeOf(id);
  Traits traits;
  traits.set(kFirstConstructorBit + static_cast<int>(node.constructor));
  Note(traits, kDerived);
  Note(traits, kNested, shape.depth > 1);
  Note(traits, kDeep, shape.depth > 8);
  Note(traits, kLargeConstructor, node.large);
  Note(traits, kMarked, shape.markers.has_value());
  Note(traits, kHuge,
       std::max({shape.bytes, std::abs(shape.Extent()), shape.true_bounds.Extent()}) > INT_MAX);
  Note(traits, kEmptyType, shape.bytes == 0);
  Note(traits, kNegativeExtent, shape.Extent() < 0);
  Note(traits, kMisaligned, !shape.aligned);
  if (shape.bytes > 0) {
    Note(traits, kZeroExtent, shape.Extent() == 0);
    Note(traits, kOffset, shape.bounds.lower != 0 || shape.true_bounds.lower != 0);
    Note(traits, kCrowded, shape.bytes > shape.true_bounds.Extent());
    Note(traits, kDisputed, !shape.bounds_agreed);
  }
  if (IsListed(node)) {
    NoteBlocks(traits, types, node);
    return traits;
  }
  if (IsArray(node.constructor)) NoteArray(traits, node);
  if (IsStrided(node)) {
    Note(traits, kStrided);
    Note(traits, kNegativeStride, node.stride < 0);
    Note(traits, kZeroStride, node.stride == 0 && node.count > 1);
    Note(traits, kEmptyBlock, node.blocklength == 0);
  }
  const Shape& child = types.ShapeOf(node.children[0]);
  Note(traits, kCrowded, CopiesMeet(child, shape.bytes > child.bytes ? 2 : 1));
  return traits;
}

}  // namespace

bool TraitFinder::HasUnevenStride(const TypeTable& types, TypeId id, int widest_bytes) const {
  const Node& node = types.NodeOf(id);
  if (types.ShapeOf(id).bytes == 0) return false;
  int64_t steps =
      (node.constructor == Constructor::kHvector && node.count > 1 ? node.stride : 0) | node.extent;
  std::optional<int64_t> first;
  for (size_t i = 0; i < node.displacements.size() && !CountsExtents(node.constructor); ++i) {
    const TypeId child = ChildAt(node, i);
    if (by_type_[Index(child)].widest_bytes != widest_bytes || BlocklengthAt(node, i) == 0) continue;
    const int64_t start = node.displacements[i] + types.ShapeOf(child).true_bounds.lower;
    if (!first) first = start;
    steps |= start - *first;
  }
  return (steps & (widest_bytes - 1)) != 0;
}

void TraitFinder::Examine(const TypeTable& types) {
  static const auto kOfLeaves =
      std::views::iota(0, kLeafCount) | std::views::transform([](int index) {
        const TypeId leaf{index};
        return OfType{OfLeaf(leaf), leaf, LeafOf(leaf).IsPair() ? 1 : LeafOf(leaf).bytes};
      }) |
      std::ranges::to<std::vector>();
  if (by_type_.empty()) by_type_ = kOfLeaves;
  by_type_.resize(kLeafCount);
  for (int i = kLeafCount; i < types.end(); ++i) {
    OfType of_type{OfNode(types, TypeId{i})};
    const auto& children = types.NodeOf(TypeId{i}).children;
    if (!children.empty()) of_type.leaf = by_type_[Index(children[0])].leaf;
    for (const TypeId child : children) {
      of_type.traits |= by_type_[Index(child)].traits;
      of_type.widest_bytes = std::max(of_type.widest_bytes, by_type_[Index(child)].widest_bytes);
      Note(of_type.traits, kMixed, by_type_[Index(child)].leaf != of_type.leaf);
    }
    Note(of_type.traits, kUnevenStride, HasUnevenStride(types, TypeId{i}, of_type.widest_bytes));
    by_type_.push_back(of_type);
  }
}

Traits TraitFinder::Of(const TypeTable& /*types*/, const Query& query) const {
  static constexpr std::array kByQuestion = {kSize, kExtent, kTrueExtent, kEnvelope, kContents, kSetElements};
  Traits traits = by_type_[Index(query.type)].traits;
  Note(traits, kByQuestion[static_cast<int>(query.verb)]);
  Note(traits, kEnvelope, query.verb == Question::kContents);
  Note(traits, kWideForm, query.form != Form::kInt);
  Note(traits, kLargeCall, query.form == Form::kC);
  Note(traits, kSpare, query.spare > 0);
  if (query.verb != Question::kSetElements) return traits;
  for (const Trait trait : {kCommit, kGetCount, kGetElements}) Note(traits, trait);
  return traits;
}

Traits TraitFinder::Of(const TypeTable& /*types*/, const Lifetime& step) const {
  Traits traits = by_type_[Index(step.type)].traits;
  Note(traits, kCommit, step.verb != Action::kRelease);
  Note(traits, kReleased, step.verb == Action::kRelease);
  Note(traits, kCrowd, step.verb == Action::kCrowd);
  return traits;
}

Traits TraitFinder::Of(const TypeTable& types, const Transfer& t) const {
  Traits traits;
  for (const Side* side : {&t.from, &t.into}) {
    for (const Piece& piece : side->pieces) {
      const OfType& of_type = by_type_[Index(piece.type)];
      traits |= of_type.traits;
      Note(traits, kMixed, of_type.leaf != by_type_[Index(side->pieces[0].type)].leaf);
      Note(traits, kRepeated, piece.count > 1 && !IsLeaf(piece.type));
      Note(traits, kCrowded, CopiesMeet(types.ShapeOf(piece.type), piece.count));
      Note(traits, kUnevenStride,
           piece.count > 1 && (types.ShapeOf(piece.type).Extent() & (of_type.widest_bytes - 1)) != 0);
      Note(traits, kMisaligned, piece.shift_bytes != 0);
      Note(traits, kEmptyPiece,
           side->pieces.size() > 1 && piece.count * types.ShapeOf(piece.type).bytes == 0);
    }
    Note(traits, kBottom, side->join != Join::kNone);
    Note(traits, kEntries, side->join == Join::kEntries);
    Note(traits, kPosition, t.position != 0 || (side->pieces.size() > 1 && side->join == Join::kNone));
    Note(traits, kPackedMessage, side->packed);
    Note(traits, kPack, side->packed);
  }
  const int64_t bytes = BytesOf(types, t.from);
  Note(traits, kMoves);
  Note(traits, kCommit);
  Note(traits, t.verb == Carrier::kPack ? kPack : t.verb == Carrier::kSend ? kSend : kExternal32);
  Note(traits, kNonblocking, t.mode == Mode::kIsend || t.mode == Mode::kIrecv);
  Note(traits, kSynchronous, t.mode == Mode::kSynchronous);
  Note(traits, kExchange, t.mode == Mode::kExchange);
  Note(traits, kCommSelf, t.comm_self);
  Note(traits, kTwoRanks, t.sender != t.receiver);
  Note(traits, kLargeCall, t.large || t.get_count == Asked::kC || t.get_elements == Asked::kC);
  Note(traits, kWideForm, t.get_count > Asked::kInt || t.get_elements > Asked::kInt);
  Note(traits, kGetCount, t.get_count != Asked::kNo);
  Note(traits, kGetElements, t.get_elements != Asked::kNo);
  Note(traits, kShortMessage, bytes < BytesOf(types, t.into));
  NoteSize(traits, bytes);
  return traits;
}

Traits TraitFinder::OfData(const TypeTable& types, const Operation& step) const {
  Traits traits;
  if (step.from.empty()) return traits;
  for (const std::vector<Piece>* layouts : {&step.from, &step.into}) {
    for (const Piece& piece : *layouts) {
      const OfType& of_type = by_type_[Index(piece.type)];
      traits |= of_type.traits;
      Note(traits, kRepeated, !IsLeaf(piece.type));
      Note(traits, kUnevenStride, (types.ShapeOf(piece.type).Extent() & (of_type.widest_bytes - 1)) != 0);
      Note(traits, kMisaligned, piece.shift_bytes != 0);
      Note(traits, kCrowded, CopiesMeet(types.ShapeOf(piece.type), 2));
      Note(traits, kSeveralLayouts, piece != layouts->front());
      Note(traits, kUnlikeEnds, types.ShapeOf(piece.type).bytes != types.ShapeOf(step.from[0].type).bytes);
    }
  }
  for (const Trait trait : {kMoves, kCommit, kSend}) Note(traits, trait);
  // With no data, what the library sees at MPI_BOTTOM is one copy of an empty type.
  const bool bottom = step.from_bottom || step.into_bottom, empty = BytesOf(types, step.into[0]) == 0;
  Note(traits, empty ? kEmptyType : kBottom, bottom);
  Note(traits, kUnlikeEnds, bottom && empty);
  Note(traits, kLargeCall, step.large);
  Note(traits, kShortMessage, BytesOf(types, step.from[0]) < BytesOf(types, step.into[0]));
  NoteSize(traits, BytesOf(types, step.from[0]));
  return traits;
}

Traits TraitFinder::Of(const TypeTable& types, const Messages& step) const {
  Traits traits = OfData(types, step);
  Note(traits, kMessages);
  Note(traits, kManyMessages, step.burst * step.rounds > kMany);
  return traits;
}

Traits TraitFinder::Of(const TypeTable& types, const Collective& step) const {
  Traits traits = OfData(types, step);
  Note(traits, kCollective);
  // Libraries have separate code for the other styles. A barrier stands for any step on a communicator.
  Note(traits, kBlockingCollective, step.style == Style::kBlocking && step.verb != Gathering::kBarrier);
  Note(traits, kManyMessages, step.rounds > kMany);
  return traits;
}

Traits TraitFinder::Of(const TypeTable& types, const FileAccess& step) const {
  Traits traits = OfData(types, step);
  // A file has no second end, and its layouts differ from rank to rank as a matter of course.
  for (const Trait trait :
       {kSend, kRepeated, kUnlikeEnds, kShortMessage, kSeveralLayouts, kNoData, kOver256, kOver4K, kOver64K})
    traits.reset(Bit(trait));
  int64_t most = 0, least = INT64_MAX;
  for (const Piece& piece : step.InMemory()) {
    most = std::max(most, BytesOf(types, piece));
    least = std::min(least, BytesOf(types, piece));
    Note(traits, kMemoryGaps, BytesOf(types, piece) > 0 && HasGaps(types.ShapeOf(piece.type)));
  }
  for (const Piece& piece : step.Filetypes()) {
    const Shape& shape = types.ShapeOf(piece.type);
    Note(traits, shape.bytes == 0 ? kEmptyView : kViewHoles, shape.bytes == 0 || HasGaps(shape));
  }
  for (const Numbers* places : {&step.displacements, &step.offsets})
    Note(traits, kFarPlace, std::ranges::any_of(*places, [](int64_t place) { return place > INT_MAX / 8; }));
  Note(traits, kFile);
  Note(traits, step.Reads() ? kFileRead : kFileWrite);
  Note(traits, kDerivedEtype, !IsLeaf(step.etype));
  Note(traits, kIdleMember, least == 0);
  NoteSize(traits, most);
  return traits;
}

// What a program's step takes from the steps around it.
void TraitFinder::AddSurroundings(const Case& c) {
  Traits lasting, all, pending, earlier;
  for (const auto& [trait, least] :
       {std::pair(kTwoRanks, 2), {kThreeRanks, 3}, {kFourRanks, 4}, {kFiveRanks, 5}, {kManyRanks, 9}}) {
    Note(lasting, trait, c.ranks >= least);
  }
  for (size_t i = 0, since_mark = 0, since_complete = 0; i < c.steps.size(); ++i) {
    const Step& step = c.steps[i];
    if (!IsProgramStep(step)) continue;
    Traits options;
    ForEachOption(step, [&](int option) { options.set(kFirstOptionBit + option); });
    by_step_[i] |= options | lasting;
    const auto is_pending = [&](size_t other) {
      return OperationOf(c.steps[other]) != nullptr && OperationOf(c.steps[other])->pending;
    };
    if (is_pending(i)) pending |= by_step_[i];
    if (std::holds_alternative<Complete>(step)) {
      by_step_[i] |= std::exchange(pending, {});
      for (; since_complete < i; ++since_complete)
        by_step_[since_complete] |= is_pending(since_complete) ? options : Traits();
    }
    all |= by_step_[i];
    if (OperationOf(step) != nullptr) by_step_[i] |= std::exchange(earlier, earlier | options << kMaxOptions);
    if (!std::holds_alternative<Marker>(step)) continue;
    if (IsMark(step, Mark::kInit) || IsMark(step, Mark::kThread)) lasting |= options;
    if (IsMark(step, Mark::kFinalize) || IsMark(step, Mark::kSoak)) by_step_[i] |= all;
    for (; since_mark < i; ++since_mark)
      by_step_[since_mark] |= IsMark(step, Mark::kRepeat) ? options : Traits();
    since_mark = i + 1;
  }
}

const std::vector<Traits>& TraitFinder::Of(const Case& c) {
  Examine(c.types);
  by_step_.clear();
  Traits lasting;  // What earlier steps leave behind.
  for (const Step& step : c.steps) {
    const auto of_kind = [&](const auto& kind) {
      if constexpr (requires { Of(c.types, kind); }) return Of(c.types, kind);
      return Traits();
    };
    by_step_.push_back(std::visit(of_kind, step) | lasting);
    for (const Trait trait : {kReleased, kCrowd}) Note(lasting, trait, by_step_.back()[Bit(trait)]);
  }
  if (IsProgram(c)) AddSurroundings(c);
  return by_step_;
}

bool TraitFinder::Meets(const Case& c, std::span<const Traits> avoided) {
  return !avoided.empty() &&
         std::ranges::any_of(Of(c), [&](const Traits& step) { return IsAvoided(step, avoided); });
}

void TraitFinder::Steer(Case& c, std::span<const Traits> avoided) {
  constexpr int kMostPasses = 4;
  const auto is_pending = [](const Step& step) {
    return OperationOf(step) != nullptr && OperationOf(step)->pending;
  };
  for (int pass = 0; pass < kMostPasses && !avoided.empty(); ++pass) {
    const std::vector<Traits>& by_step = Of(c);
    // Few of the patterns come near any one case.
    const Traits of_case = std::reduce(by_step.begin(), by_step.end(), Traits(), std::bit_or());
    near_.clear();
    std::ranges::copy_if(avoided, std::back_inserter(near_),
                         [&](const Traits& needed) { return Includes(of_case, needed); });
    const Step* const first = c.steps.data();
    const size_t dropped =
        std::erase_if(c.steps, [&](const Step& step) { return IsAvoided(by_step[&step - first], near_); });
    CompletePending(c.steps);
    // A pending step that has lost its `complete` is now completed in another way.
    if (dropped == 0 || std::ranges::none_of(c.steps, is_pending)) return;
  }
}

}  // namespace mpifuzz
