#include "src/plan/one_sided_part.h"

#include "src/case/one_sided_rules.h"
#include "src/case/workload.h"

namespace mpifuzz {
namespace {

using enum Function;

// Each round has a window of its own, so the rank touches that memory only while there is none.
class AccessPart : public OperationPart {
 public:
  AccessPart(ProgramState& state, const OneSided& step, Requests& requests)
      : OperationPart(state, step, requests), step_(step) {}

  void Open() override {
    if (!IsMember()) return;
    const Group& group = groups_.groups[seat_.group];
    const int distance = static_cast<int>(step_.distance % group.size());
    target_ = (seat_.member + distance) % group.size();
    origin_ = (seat_.member + group.size() - distance) % group.size();
    target_rank_ = group.ranks[target_];
    origin_rank_ = group.ranks[origin_];
    window_ = b_.Declare("window", CType::kWindow);
    if (step_.request) request_ = requests_.Reserve(1, false);
  }

  void Start(int64_t round) override {
    if (!IsMember()) return;
    Fill(round);
    const Operand displacement = Expose();
    BeginEpoch();
    CallAccess(displacement);
    if (step_.request) requests_.Activate(request_);
  }

  void Check() override {
    if (!IsMember()) return;
    EndEpoch();
    if (step_.dynamic) b_.Call(kWin_detach, window_, BufferAt(Exposed().current));
    b_.Call(kWin_free, AddressOf(window_));
    b_.Blame({FunctionOfStep(), form_});
    Verify(destination_, Subject::kData);
    Verify(result_, Subject::kData);
    Verify(source_, Subject::kSourceKept);
  }

 private:
  struct Object {
    Placed placed;
    int64_t bytes;
  };

  // calls.def has each call and then its form with a request, in the order of Access.
  Function FunctionOfStep() const {
    return kPut + (2 * static_cast<int>(step_.verb) + (step_.request ? 1 : 0));
  }
  bool Gets() const { return step_.verb == Access::kGet; }
  bool Combines() const { return step_.Accumulates() && !step_.replace; }
  const Side& Exposed() const { return Gets() ? source_ : destination_; }
  const std::vector<Piece>& ExposedLayouts() const { return Gets() ? step_.from : step_.into; }

  // Never empty, since not every library can attach nothing.
  Object ObjectOf(const std::vector<Piece>& layouts, int rank) const {
    const Piece& layout = LayoutOf(layouts, rank);
    const Bounds bounds = BoundsOfObject(b_.types(), layout);
    return {{-bounds.lower, layout.type, layout.count}, std::max<int64_t>(bounds.Extent(), 1)};
  }

  Contents ContentsOf(int rank, int64_t round, bool of_target) const {
    return {SaltOf(rank, round) + (of_target ? 17 : 0),
            Combines() ? NumbersFor(step_.op, OnlyLeafOf(b_.types(), step_).value(), of_target ? 0 : 1, 2)
                       : SmallNumbers{}};
  }

  void Fill(int64_t round) {
    const Object from = ObjectOf(step_.from, b_.rank), into = ObjectOf(step_.into, b_.rank);
    AddFilling({Filling::kOwn, from.placed});
    Prepare(source_,
            {.role = Buffer::kSource, .bytes = from.bytes, .contents = ContentsOf(b_.rank, round, false)});

    const int sender = Gets() ? target_rank_ : origin_rank_;
    const Contents own = ContentsOf(b_.rank, round, true);
    if (step_.Accumulates()) AddFilling({Filling::kOwn, into.placed});
    if (Combines()) AddFilling({Filling::kCopy, into.placed, into.placed, own});
    AddFilling({Combines() ? Filling::kCombine : Filling::kCopy, into.placed,
                ObjectOf(step_.from, sender).placed, ContentsOf(sender, round, false), step_.op});
    Prepare(destination_, {.role = step_.Accumulates() ? Buffer::kInPlace : Buffer::kDestination,
                           .bytes = into.bytes,
                           .contents = own,
                           .transfers = 1,
                           .payload_bytes = BytesOf(b_.types(), step_.into[0])});
    if (step_.verb != Access::kGetAccumulate) return;
    AddFilling({Filling::kCopy, from.placed, ObjectOf(step_.into, target_rank_).placed,
                ContentsOf(target_rank_, round, true)});
    Prepare(result_, {.role = Buffer::kDestination, .bytes = from.bytes});
  }

  // Where a window has a public and a private copy, this makes them agree (MPI 4.1, 12.7).
  void LockOwnWindow() {
    b_.Call(kWin_lock, Named(Constant::kLOCK_SHARED), Number(seat_.member), Number(0), window_);
    b_.Call(kWin_unlock, Number(seat_.member), window_);
  }

  // Makes the window, and gives the displacement of the target's data.
  Operand Expose() {
    const Object own = ObjectOf(ExposedLayouts(), b_.rank);
    const Operand base = BufferAt(Exposed().current), none = Named(Constant::kINFO_NULL);
    if (!step_.dynamic) {
      b_.Call(kWin_create, base, Number(own.bytes), Number(1), none, comm_, AddressOf(window_));
      return Number(ObjectOf(ExposedLayouts(), target_rank_).placed.offset);
    }
    b_.Call(kWin_create_dynamic, none, comm_, AddressOf(window_));
    b_.Call(kWin_attach, window_, base, Number(own.bytes));
    if (step_.Locks()) LockOwnWindow();
    const Operand address = b_.Declare("address", CType::kAint);
    b_.Call(kGet_address, BufferAt(Exposed().current, own.placed.offset), AddressOf(address));
    b_.Call(kSendrecv_replace, AddressOf(address), Number(sizeof(int64_t)),
            state_.handles.Built(TypeId::kBYTE), Number(origin_), Number(tag_), Number(target_), Number(tag_),
            comm_, Named(Constant::kSTATUS_IGNORE));
    return address;
  }

  void CallWithGroupOf(Function function, int member) {
    const Operand all = b_.Declare("all", CType::kGroup), one = b_.Declare("one", CType::kGroup);
    b_.Call(kComm_group, comm_, AddressOf(all));
    b_.Call(kGroup_incl, all, Number(1), b_.IntList(std::array{member}), AddressOf(one));
    b_.Call(function, one, Number(0), window_);
    for (const Operand group : {one, all}) b_.Call(kGroup_free, AddressOf(group));
  }

  void BeginEpoch() {
    switch (step_.sync) {
      case Epoch::kFence:
        return b_.Call(kWin_fence, Number(0), window_);
      case Epoch::kPost:
        CallWithGroupOf(kWin_post, origin_);
        return CallWithGroupOf(kWin_start, target_);
      case Epoch::kLockAll:
        return b_.Call(kWin_lock_all, Number(0), window_);
      default:
        b_.Call(kWin_lock,
                Named(step_.sync == Epoch::kLock ? Constant::kLOCK_SHARED : Constant::kLOCK_EXCLUSIVE),
                Number(target_), Number(0), window_);
    }
  }

  void EndEpoch() {
    if (step_.sync == Epoch::kFence) return b_.Call(kWin_fence, Number(0), window_);
    if (step_.sync == Epoch::kPost) {
      b_.Call(kWin_complete, window_);
      return b_.Call(kWin_wait, window_);
    }
    if (step_.flush == Flush::kTarget || step_.flush == Flush::kLocal) {
      b_.Call(step_.flush == Flush::kTarget ? kWin_flush : kWin_flush_local, Number(target_), window_);
    } else if (step_.flush != Flush::kNone) {
      b_.Call(step_.flush == Flush::kAll ? kWin_flush_all : kWin_flush_local_all, window_);
    }
    step_.sync == Epoch::kLockAll ? b_.Call(kWin_unlock_all, window_)
                                  : b_.Call(kWin_unlock, Number(target_), window_);
    b_.Call(kBarrier, comm_);
    LockOwnWindow();
  }

  void CallAccess(Operand displacement) {
    std::vector<Operand> arguments;
    const auto add_local = [&](const Side& side, const std::vector<Piece>& layouts) {
      const Piece& layout = LayoutOf(layouts, b_.rank);
      arguments.insert(arguments.end(), {BufferAt(side.current, ObjectOf(layouts, b_.rank).placed.offset),
                                         Number(layout.count), TypeOf(layout)});
    };
    Gets() ? add_local(destination_, step_.into) : add_local(source_, step_.from);
    if (step_.verb == Access::kGetAccumulate) add_local(result_, step_.from);
    const Piece& remote = LayoutOf(ExposedLayouts(), target_rank_);
    arguments.insert(arguments.end(), {Number(target_), displacement, Number(remote.count), TypeOf(remote)});
    if (step_.Accumulates()) arguments.push_back(step_.replace ? Named(Constant::kREPLACE) : Named(step_.op));
    arguments.push_back(window_);
    if (step_.request) arguments.push_back(AddressOf(requests_.Handle(request_)));
    b_.Call(FunctionOfStep(), form_, arguments);
  }

  const OneSided& step_;
  int target_ = 0, origin_ = 0;  // Members: the one that this rank accesses, and the one that accesses it.
  int target_rank_ = 0, origin_rank_ = 0;
  int request_ = 0;
  Operand window_;
  Side result_;
};

}  // namespace

std::unique_ptr<OperationPart> OneSidedPart(ProgramState& state, const OneSided& step, Requests& requests) {
  return std::make_unique<AccessPart>(state, step, requests);
}

}  // namespace mpifuzz
