#include "src/plan/one_sided_part.h"

#include <numeric>

#include "src/case/one_sided_rules.h"
#include "src/case/workload.h"
#include "src/plan/window.h"

namespace mpifuzz {
namespace {

using enum Function;

class AccessPart : public OperationPart {
 public:
  AccessPart(ProgramState& state, const OneSided& step, Requests& requests)
      : OperationPart(state, step, requests), step_(step) {}

  void Open() override {
    if (!IsMember()) return;
    const int size = OwnGroup().size(), distance = static_cast<int>(step_.distance % size);
    own_ = seat_.member;
    target_ = (own_ + distance) % size;
    origin_ = (own_ + size - distance) % size;
    window_.emplace(b_, step_, Window::Members{comm_, size, own_, target_, origin_});
    if (step_.request && Calls(own_)) first_request_ = requests_.Reserve(step_.burst, false);
  }

  void Start(int64_t round) override {
    if (!window_) return;
    round_ = round;
    FillSources();
    FillDestinations();
    if (round == 0 || !step_.keep_window) {
      window_->Make({BufferAt((Gets() ? source_ : destination_).current), BytesOfWindow(own_)});
      if (step_.memory == Memory::kShared) window_->ExpectSizeOfTarget(BytesOfWindow(target_));
    }
    const Operand address =
        step_.dynamic ? window_->ExchangeAddresses(Exposed(own_).first.offset) : Operand();
    window_->BeginEpoch();
    for (int slot = 0; slot < step_.burst && Calls(own_); ++slot) {
      if (step_.dynamic && slot > 0) b_.Add(Op::kAdd, address, Number(Exposed(target_).stride));
      CallAccess(slot,
                 step_.dynamic ? address : Number(Exposed(target_).At(slot).offset / step_.UnitOf(target_)),
                 window_->handle());
    }
  }

  void Check() override {
    if (!window_) return;
    window_->FlushAsAsked();
    // Either completes the call at its origin, long before the epoch ends.
    const Side& fetched = Gets() ? destination_ : result_;
    if (fetched.Exists() && (step_.request || step_.flush != Flush::kNone)) {
      b_.Blame({FunctionOfStep(), form_});
      b_.Check(Op::kVerify, Subject::kData, BufferAt(fetched.current), Number(1));
    }
    window_->EndEpoch();
    if (round_ + 1 == step_.rounds || !step_.keep_window) window_->Free();
    b_.Blame({FunctionOfStep(), form_});
    Verify(destination_, Subject::kData);
    Verify(result_, Subject::kData);
    Verify(source_, Subject::kSourceKept);
    Verify(compared_, Subject::kSourceKept);
  }

 private:
  // With a slot for each call of the burst.
  struct Object {
    Placed first;
    int64_t stride, bytes;

    Placed At(int slot) const { return {first.offset + slot * stride, first.type, first.count}; }
  };

  // calls.def has them in the order of Access, and all but the atomic ones twice.
  Function FunctionOfStep() const {
    if (step_.IsAtomic()) return step_.verb == Access::kFetchAndOp ? kFetch_and_op : kCompare_and_swap;
    return kPut + (2 * static_cast<int>(step_.verb) + (step_.request ? 1 : 0));
  }

  bool Gets() const { return step_.verb == Access::kGet; }
  bool Calls(int member) const { return !step_.lone || member == 0; }
  bool Moves(int member) const { return Calls(member) && !step_.null_target; }

  // Each slot lies at a multiple of `unit`. Never empty, since not every library can attach nothing.
  Object ObjectOf(const std::vector<Piece>& layouts, int member, int64_t unit, int64_t lead) const {
    const Piece& layout = Operation::LayoutOf(layouts, OwnGroup().ranks[member]);
    const Bounds bounds = BoundsOfObject(b_.types(), {layout.count, layout.type});
    const int64_t grain = std::lcm<int64_t>(unit, b_.types().ShapeOf(layout.type).alignment);
    const auto rounded = [=](int64_t bytes) { return (bytes + grain - 1) / grain * grain; };
    const int64_t offset = rounded(-bounds.lower) + lead * grain + (unit == 1 ? layout.shift_bytes : 0),
                  stride = rounded(bounds.Extent());
    return {{offset, layout.type, layout.count},
            stride,
            std::max<int64_t>(offset + (step_.burst - 1) * stride + bounds.upper, 1)};
  }

  Object Exposed(int member) const {
    return ObjectOf(Gets() ? step_.from : step_.into, member, step_.UnitOf(member), step_.lead);
  }
  Object Local(int member) const { return ObjectOf(Gets() ? step_.into : step_.from, member, 1, 0); }
  Object From(int member) const { return Gets() ? Exposed(member) : Local(member); }
  Object Into(int member) const { return Gets() ? Local(member) : Exposed(member); }

  // One that nobody accesses exposes nothing.
  int64_t BytesOfWindow(int member) const {
    return !step_.lone || member == step_.distance % OwnGroup().size() ? Exposed(member).bytes : 0;
  }

  Contents ContentsOf(int member, bool of_target) const {
    return {SaltOf(OwnGroup().ranks[member], round_) + (of_target ? 17 : 0),
            step_.Combines()
                ? NumbersFor(step_.op, OnlyLeafOf(b_.types(), step_).value(), of_target ? 0 : 1, 2)
                : SmallNumbers{}};
  }

  void PrepareSource(Side& side, const Object& object, Contents contents) {
    for (int slot = 0; slot < step_.burst; ++slot) AddFilling({Filling::kOwn, object.At(slot)});
    Prepare(side, {.role = Buffer::kSource, .bytes = object.bytes, .contents = contents});
  }

  void FillSources() {
    PrepareSource(source_, From(own_), ContentsOf(own_, false));
    // A likeness of the target's window, or one that differs in every byte.
    if (step_.verb == Access::kCompareAndSwap)
      PrepareSource(compared_, Exposed(target_), {ContentsOf(target_, true).salt + (step_.no_op ? 1 : 0)});
  }

  void FillDestinations() {
    const int sender = Gets() ? target_ : origin_;
    const Object into = Into(own_), sent = From(sender);
    const Contents own = ContentsOf(own_, true), theirs = ContentsOf(sender, false);
    const bool changes = Moves(Gets() ? own_ : origin_) && !step_.no_op;
    for (int slot = 0; slot < step_.burst; ++slot) {
      if (step_.Accumulates()) AddFilling({Filling::kOwn, into.At(slot)});
      if (changes && step_.Combines()) AddFilling({Filling::kCopy, into.At(slot), into.At(slot), own});
      if (changes)
        AddFilling({step_.Combines() ? Filling::kCombine : Filling::kCopy, into.At(slot), sent.At(slot),
                    theirs, step_.op});
    }
    const int64_t transfers = changes ? step_.burst.value : 0;
    Prepare(destination_, {.role = step_.Accumulates() ? Buffer::kInPlace : Buffer::kDestination,
                           .bytes = into.bytes,
                           .contents = own,
                           .transfers = transfers,
                           .payload_bytes = transfers * BytesOf(b_.types(), step_.into[0])});
    if (!step_.Fetches()) return;
    for (int slot = 0; slot < step_.burst && Moves(own_); ++slot)
      AddFilling(
          {Filling::kCopy, Local(own_).At(slot), Exposed(target_).At(slot), ContentsOf(target_, true)});
    Prepare(result_, {.role = Buffer::kDestination, .bytes = Local(own_).bytes});
  }

  void CallAccess(int slot, Operand displacement, Operand window) {
    const Placed local = Local(own_).At(slot), remote = Exposed(target_).At(slot);
    std::vector<Operand> arguments;
    const auto add_layout = [&](const Placed& placed) {
      if (!step_.IsAtomic())
        arguments.insert(arguments.end(), {Number(placed.count), TypeOf({1, placed.type})});
    };
    arguments.push_back(BufferAt((Gets() ? destination_ : source_).current, local.offset));
    add_layout(local);
    if (compared_.Exists()) arguments.push_back(BufferAt(compared_.current, remote.offset));
    if (step_.Fetches()) {
      arguments.push_back(BufferAt(result_.current, local.offset));
      add_layout(local);
    }
    if (step_.IsAtomic()) arguments.push_back(TypeOf({1, local.type}));
    arguments.insert(arguments.end(), {MemberOperand(step_.null_target ? kNoRank : target_), displacement});
    add_layout(remote);
    if (step_.Accumulates() && !compared_.Exists())
      arguments.push_back(step_.Combines() ? Named(step_.op)
                                           : Named(step_.replace ? Constant::kREPLACE : Constant::kNO_OP));
    arguments.push_back(window);
    if (step_.request) {
      arguments.push_back(AddressOf(requests_.Handle(first_request_ + slot)));
      requests_.Activate(first_request_ + slot);
    }
    b_.Call(FunctionOfStep(), form_, arguments);
  }

  const OneSided& step_;
  int own_ = 0, target_ = 0, origin_ = 0;  // Members, as in Window.
  int first_request_ = 0;
  int64_t round_ = 0;
  std::optional<Window> window_;  // Of a member.
  Side result_, compared_;
};

}  // namespace

std::unique_ptr<OperationPart> OneSidedPart(ProgramState& state, const OneSided& step, Requests& requests) {
  return std::make_unique<AccessPart>(state, step, requests);
}

}  // namespace mpifuzz
