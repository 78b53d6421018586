#include "src/plan/collective_part.h"

#include "src/plan/collective_layout.h"

namespace mpifuzz {
namespace {

using enum Function;

// calls.def has three lines for each collective, in the order of Gathering, and MPI_Reduce_local apart.
Function FunctionOf(const Collective& step) {
  if (step.verb == Gathering::kReduceLocal) return kReduce_local;
  const int line = static_cast<int>(step.verb) - (step.verb > Gathering::kReduceLocal ? 1 : 0);
  return kBarrier + (3 * line + static_cast<int>(step.style));
}

class Part : public OperationPart {
 public:
  Part(ProgramState& state, const Collective& step, Requests& requests)
      : OperationPart(state, step, requests),
        step_(step),
        info_(InfoOf(step.verb)),
        layout_(b_.types(), step, groups_) {}

  void Open() override {
    if (!IsMember()) return;
    in_place_ = layout_.InPlace(b_.rank);
    sends_ = layout_.Sends(b_.rank) && (!in_place_ || step_.verb == Gathering::kReduceLocal);
    receives_ = layout_.Receives(b_.rank);
    if (layout_.Sends(b_.rank)) sent_ = layout_.Sent(b_.rank);
    if (receives_) received_ = layout_.Received(b_.rank);
    if (step_.style != Style::kBlocking) request_ = requests_.Reserve(1, step_.style == Style::kPersistent);
    if (IsUserDefined(step_.op)) CreateOperation();
    if (step_.style != Style::kPersistent) return;
    Fill(-1);
    CallCollective();
    if (step_.test_inactive) requests_.ExpectInactive(request_);
  }

  void Start(int64_t round) override {
    if (!IsMember()) return;
    Fill(round);
    if (step_.style == Style::kPersistent) return requests_.Start(request_, 1, false);
    CallCollective();
    if (step_.style == Style::kNonblocking) requests_.Activate(request_);
  }

  void Check() override {
    b_.Blame({FunctionOf(step_), form_});
    Verify(destination_, Subject::kData);
    Verify(source_, Subject::kSourceKept);
    if (step_.test_inactive && IsMember()) requests_.ExpectInactive(request_);
  }

  void Close() override {
    if (IsUserDefined(step_.op) && IsMember()) b_.Call(kOp_free, AddressOf(operation_));
    OperationPart::Close();
  }

 private:
  void CreateOperation() {
    const bool ordered = step_.op == Operator::kUserOrdered;
    operation_ = b_.Declare("op", CType::kOp);
    b_.Call(kOp_create,
            Operand{.kind = Operand::kUserFunction, .ref = Index(step_.from[0].type), .value = ordered},
            Number(!ordered), AddressOf(operation_));
  }

  void AddOwn(const BlockLayout& side) {
    for (const Placed& block : side.blocks) AddFilling({Filling::kOwn, block});
  }

  // The root's buffer of a broadcast is also an output, so only its values must last, not their padding.
  void AllowRewriting(const Placed& block, int64_t round) {
    if (b_.types().ShapeOf(block.type).needs_valid_values)
      AddFilling({Filling::kCopy, block, block, ContentsOf(b_.rank, round)});
  }

  // The input of MPI_Reduce_local that is also its output stands in for another rank's.
  Contents ContentsOf(int rank, int64_t round, bool second = false) const {
    return layout_.ContentsOf(rank, SaltOf(second ? rank + 1 : rank, round));
  }

  void AddArrivals(int64_t round) {
    const std::vector<CollectiveLayout::Arrival> arrivals = layout_.Arrivals(b_.rank);
    for (size_t i = 0; i < arrivals.size(); ++i) {
      const auto [rank, block] = arrivals[i];
      if (rank == kNoRank) continue;
      AddFilling({info_.reduces && i > 0 ? Filling::kCombine : Filling::kCopy,
                  received_.blocks[info_.reduces ? 0 : i], layout_.Origin(rank, block),
                  ContentsOf(rank, round), step_.op});
    }
    const Placed& result = received_.blocks.empty() ? Placed{} : received_.blocks[0];
    if (step_.verb == Gathering::kReduceLocal)
      AddFilling({Filling::kCombine, result, result, ContentsOf(b_.rank, round, true), step_.op});
    // The first rank's result of MPI_Exscan is undefined (MPI 4.1, 6.11.2).
    if (info_.reduces && arrivals.empty()) AddFilling({Filling::kAnything, result});
    if (!info_.reduces || !in_place_ || info_.sent == Blocks::kOne) return;
    const int64_t all = (sent_.displacements.back() + sent_.amounts.back()) * sent_.layout.count;
    AddFilling({Filling::kAnything,
                {result.offset + result.count * b_.types().ShapeOf(result.type).Extent(), result.type,
                 all - result.count}});
  }

  void Fill(int64_t round) {
    // A collective counts as one transfer, however many ranks check it.
    const bool counts = groups_.inter || !info_.Rooted() ? seat_.member == 0 : layout_.IsRoot(b_.rank);
    if (sends_) {
      AddOwn(sent_);
      if (step_.verb == Gathering::kBcast) AllowRewriting(sent_.blocks[0], round);
      Prepare(source_, {.role = Buffer::kSource,
                        .bytes = sent_.bytes,
                        .contents = ContentsOf(b_.rank, round),
                        .transfers = counts && !receives_ && !groups_.inter});
    }
    if (!receives_) return;
    if (in_place_) AddOwn(info_.reduces ? sent_ : received_);
    AddArrivals(round);
    Buffer buffer{.role = in_place_ ? Buffer::kInPlace : Buffer::kDestination,
                  .bytes = received_.bytes,
                  .contents = ContentsOf(b_.rank, round, step_.verb == Gathering::kReduceLocal),
                  .transfers = counts};
    for (const Placed& block : received_.blocks)
      buffer.payload_bytes += BytesOf(b_.types(), Piece{block.count, block.type});
    Prepare(destination_, buffer);
  }

  // The arrays of a call that returns early must outlive it (MPI 4.1, 6.12).
  Operand Array(const char* name, CType type, size_t length, auto item) {
    const bool padded = length == 0 && step_.ignored == Ignored::kPlausible;
    const Operand filler = type == CType::kDatatype ? Named(Constant::kDATATYPE_NULL) : Number(0);
    const Operand list =
        padded ? b_.List(type, 1, [&](size_t /*i*/) { return filler; }) : b_.List(type, length, item);
    if (step_.style == Style::kBlocking || list.kind == Operand::kNull) return list;
    const Operand array = b_.DeclareArray(name, type, list.value);
    b_.Add(Op::kFill, array, list);
    return array;
  }

  Operand Address(const Side& side, const BlockLayout& blocks) const {
    // With no blocks at all, the call is still given a count.
    const bool empty =
        blocks.blocks.empty()
            ? blocks.layout.count == 0
            : std::ranges::all_of(blocks.blocks, [](const Placed& block) { return block.count == 0; });
    return empty && step_.ignored != Ignored::kPlausible ? kNullPointer
                                                         : BufferAt(side.current, blocks.origin);
  }

  void AddTyped(const Side& side, const BlockLayout& blocks, bool bottom) {
    const size_t length = blocks.blocks.size();
    std::vector<Operand> types;
    for (const Placed& block : blocks.blocks) {
      const Piece piece{.type = block.type};
      types.push_back(bottom ? AbsoluteType(BufferAt(side.current, block.offset), piece, block.count, false)
                             : TypeOf(piece));
    }
    const CType displacement = info_.neighbors || step_.large ? CType::kAint : CType::kInt;
    arguments_.push_back(bottom ? Named(Constant::kBOTTOM) : Address(side, blocks));
    arguments_.push_back(Array("counts", CountType(form_), length,
                               [&](size_t i) { return Number(bottom ? 1 : blocks.blocks[i].count); }));
    arguments_.push_back(Array("places", displacement, length,
                               [&](size_t i) { return Number(bottom ? 0 : blocks.blocks[i].offset); }));
    arguments_.push_back(Array("types", CType::kDatatype, length, [&](size_t i) { return types[i]; }));
  }

  // The buffer, the counts, the displacements if the call has them, and the types.
  void AddSide(const Side& side, const BlockLayout& blocks, Blocks kind, bool bottom) {
    if (kind == Blocks::kTyped) return AddTyped(side, blocks, bottom);
    const Piece& layout = blocks.layout;
    const bool repeated = kind != Blocks::kOne || step_.uneven != 0;
    const Operand type =
        bottom ? AbsoluteType(BufferAt(side.current, blocks.origin), layout, layout.count, repeated)
               : TypeOf(layout);
    const int64_t unit = bottom ? 1 : layout.count;
    arguments_.push_back(bottom ? Named(Constant::kBOTTOM) : Address(side, blocks));
    if (kind == Blocks::kVaried) {
      const size_t length = blocks.blocks.size();
      arguments_.push_back(Array("counts", CountType(form_), length,
                                 [&](size_t i) { return Number(unit * blocks.amounts[i]); }));
      arguments_.push_back(Array("places", step_.large ? CType::kAint : CType::kInt, length,
                                 [&](size_t i) { return Number(unit * blocks.displacements[i]); }));
    } else {
      arguments_.push_back(Number(unit * (kind == Blocks::kOne ? blocks.amounts[0] : 1)));
    }
    arguments_.push_back(type);
  }

  void AddIgnoredSide(Operand buffer, Blocks kind, const Piece& layout) {
    const bool plausible = step_.ignored == Ignored::kPlausible, junk = step_.ignored == Ignored::kJunk;
    arguments_.push_back(buffer);
    if (kind >= Blocks::kVaried) {
      arguments_.insert(arguments_.end(), 2, kNullPointer);
    } else {
      arguments_.push_back(Number(plausible ? layout.count : junk ? -1 : 0));
    }
    arguments_.push_back(kind == Blocks::kTyped ? kNullPointer
                         : plausible            ? TypeOf(layout)
                         : junk                 ? Operand{.kind = Operand::kZeroType}
                                                : Named(Constant::kDATATYPE_NULL));
  }

  void AddReduction() {
    arguments_.push_back(sends_      ? Address(source_, sent_)
                         : in_place_ ? Named(Constant::kIN_PLACE)
                                     : kNullPointer);
    arguments_.push_back(!receives_ ? kNullPointer : Address(destination_, in_place_ ? sent_ : received_));
    const Piece& layout = step_.from[0];
    arguments_.push_back(info_.sent != Blocks::kVaried
                             ? Number(layout.count)
                             : Array("counts", CountType(form_), sent_.blocks.size(),
                                     [&](size_t i) { return Number(sent_.blocks[i].count); }));
    arguments_.push_back(TypeOf(layout));
    arguments_.push_back(IsUserDefined(step_.op) ? operation_ : Named(step_.op));
  }

  void AddMovement() {
    const bool one_side = step_.verb == Gathering::kBcast;
    if (sends_) {
      AddSide(source_, sent_, info_.sent, step_.from_bottom);
    } else if (!one_side) {
      AddIgnoredSide(in_place_ ? Named(Constant::kIN_PLACE) : kNullPointer, info_.sent,
                     Operation::LayoutOf(step_.from, b_.rank));
    }
    const Piece& into = Operation::LayoutOf(step_.into, b_.rank);
    if (receives_) {
      AddSide(destination_, received_, info_.received, step_.into_bottom);
    } else if (!one_side) {
      AddIgnoredSide(step_.in_place && info_.root_sends ? Named(Constant::kIN_PLACE) : kNullPointer,
                     info_.received, into);
    } else if (!sends_) {
      arguments_ = {kNullPointer, Number(0), TypeOf(into)};
    }
  }

  Operand Root() const {
    if (!groups_.inter || !layout_.InRootGroup(b_.rank)) return Number(layout_.RootMember(b_.rank));
    return Named(layout_.IsRoot(b_.rank) ? Constant::kROOT : Constant::kPROC_NULL);
  }

  // The arguments are the same in every round.
  void CallCollective() {
    if (arguments_.empty()) {
      if (step_.verb != Gathering::kBarrier) info_.reduces ? AddReduction() : AddMovement();
      if (info_.Rooted()) arguments_.push_back(Root());
      if (step_.verb != Gathering::kReduceLocal) arguments_.push_back(comm_);
      if (step_.style == Style::kPersistent) arguments_.push_back(Named(Constant::kINFO_NULL));
      if (step_.style != Style::kBlocking) arguments_.push_back(AddressOf(requests_.Handle(request_)));
    }
    b_.Call(FunctionOf(step_), form_, arguments_);
  }

  const Collective& step_;
  const GatheringInfo info_;
  const CollectiveLayout layout_;
  bool sends_ = false, receives_ = false, in_place_ = false;
  BlockLayout sent_, received_;
  int request_ = 0;
  Operand operation_;
  std::vector<Operand> arguments_;
};

}  // namespace

std::unique_ptr<OperationPart> CollectivePart(ProgramState& state, const Collective& step,
                                              Requests& requests) {
  return std::make_unique<Part>(state, step, requests);
}

}  // namespace mpifuzz
