#include "src/plan/window.h"

#include "src/plan/hints.h"

namespace mpifuzz {
namespace {

using enum Function;

// Shared windows lie end to end, and each must be aligned.
int64_t SizeOfWindow(const OneSided& step, int64_t bytes) {
  constexpr int64_t kAlignment = 16;
  return step.memory == Memory::kShared ? bytes + (-bytes & (kAlignment - 1)) : bytes;
}

// Those that hold for the step.
void SetWindowHints(const OneSided& step, Hints& hints) {
  if (!step.Locks()) hints.Set("no_locks", "true");
  if (!step.uneven_units && !step.dynamic) hints.Set("same_disp_unit", "true");
  if (step.memory >= Memory::kAllocate) hints.Set("alloc_shared_noncontig", "true");
  hints.Set("accumulate_ordering", "none");
  hints.Set("accumulate_ops", "same_op");
}

}  // namespace

Window::Window(Builder& builder, const OneSided& step, const Members& members)
    : b_(builder), step_(step), members_(members), handle_(b_.Declare("window", CType::kWindow)) {
  if (step.memory != Memory::kOwn) base_ = b_.Declare("base", CType::kPointer);
}

void Window::Make(const Exposed& exposed) {
  exposed_ = exposed;
  const Operand size = Number(SizeOfWindow(step_, exposed.bytes)), unit = Number(step_.UnitOf(members_.own));
  if (step_.memory == Memory::kOwn) base_ = exposed.buffer;
  if (step_.memory == Memory::kAllocMem && Copies())
    b_.Call(kAlloc_mem, size, Named(Constant::kINFO_NULL), AddressOf(base_));
  Hints hints(b_);
  if (step_.hints) SetWindowHints(step_, hints);
  if (step_.dynamic) {
    b_.Call(kWin_create_dynamic, hints.handle(), members_.comm, AddressOf(handle_));
    if (exposed.bytes > 0) b_.Call(kWin_attach, handle_, base_, size);
  } else if (step_.memory >= Memory::kAllocate) {
    b_.Call(step_.memory == Memory::kShared ? kWin_allocate_shared : kWin_allocate, size, unit,
            hints.handle(), members_.comm, AddressOf(base_), AddressOf(handle_));
  } else {
    b_.Call(kWin_create, exposed.bytes > 0 ? base_ : kNullPointer, size, unit, hints.handle(), members_.comm,
            AddressOf(handle_));
  }
  hints.Free();
}

void Window::ExpectSizeOfTarget(int64_t bytes) {
  b_.Aside([&] {
    const Operand size = b_.Scratch("size", CType::kAint), unit = b_.Scratch("unit", CType::kInt);
    b_.Call(kWin_shared_query, handle_, Number(members_.target), AddressOf(size), AddressOf(unit),
            AddressOf(b_.Scratch("theirs", CType::kPointer)));
    // Segments that need not touch may be given whole pages.
    b_.Check(Op::kExpectRange, Subject::kWindowShape, size, Number(SizeOfWindow(step_, bytes)),
             Number(step_.hints ? INT64_MAX : SizeOfWindow(step_, bytes)));
    if (bytes > 0) b_.Expect(Subject::kWindowShape, unit, Number(step_.UnitOf(members_.target)));
  });
}

Operand Window::ExchangeAddresses(int64_t offset) {
  const Operand address = b_.Scratch("address", CType::kAint), tag = Number(b_.tag);
  b_.Call(kGet_address, exposed_.bytes > 0 ? base_ : AddressOf(address), AddressOf(address));
  if (offset != 0) b_.Add(Op::kAdd, address, Number(offset));
  b_.Call(kSendrecv_replace, AddressOf(address), Number(sizeof(int64_t)),
          Operand{.kind = Operand::kLeaf, .ref = Index(TypeId::kBYTE)}, Number(members_.origin), tag,
          Number(members_.target), tag, members_.comm, Named(Constant::kSTATUS_IGNORE));
  return address;
}

void Window::Barrier() {
  if (members_.size > 1) b_.Call(kBarrier, members_.comm);
}

// Where a window has a public and a private copy, a lock makes them agree (MPI 4.1, 12.7).
void Window::TouchOwnMemory(Operand to, Operand from) {
  const Operand own = Number(members_.own);
  if (step_.Locks()) b_.Call(kWin_lock, Named(Constant::kLOCK_EXCLUSIVE), own, Number(0), handle_);
  if (Copies()) b_.Add(Op::kCopy, to, from, Number(exposed_.bytes));
  if (step_.Locks()) b_.Call(kWin_unlock, own, handle_);
}

// The group is empty if `caller` makes no calls.
void Window::CallWithGroupOf(Function function, int member, int caller) {
  const Operand assertion = Assertion(Constant::kMODE_NOCHECK);
  if (step_.lone && caller != 0) return b_.Call(function, Named(Constant::kGROUP_EMPTY), assertion, handle_);
  const Operand all = b_.Scratch("all", CType::kGroup), one = b_.Scratch("one", CType::kGroup);
  b_.Call(kComm_group, members_.comm, AddressOf(all));
  b_.Call(kGroup_incl, all, Number(1), b_.IntList(std::array{member}), AddressOf(one));
  b_.Call(function, one, assertion, handle_);
  for (const Operand group : {one, all}) b_.Call(kGroup_free, AddressOf(group));
}

void Window::BeginEpoch() {
  TouchOwnMemory(base_, exposed_.buffer);
  if (step_.sync == Epoch::kFence) return b_.Call(kWin_fence, Assertion(Constant::kMODE_NOPRECEDE), handle_);
  if (step_.sync == Epoch::kPost) {
    CallWithGroupOf(kWin_post, members_.origin, members_.origin);
    if (step_.asserts) Barrier();
    return CallWithGroupOf(kWin_start, members_.target, members_.own);
  }
  Barrier();
  const Operand assertion = Assertion(Constant::kMODE_NOCHECK);
  if (step_.sync == Epoch::kLockAll) return b_.Call(kWin_lock_all, assertion, handle_);
  b_.Call(kWin_lock, Named(step_.sync == Epoch::kLock ? Constant::kLOCK_SHARED : Constant::kLOCK_EXCLUSIVE),
          Number(members_.target), assertion, handle_);
}

void Window::FlushAsAsked() {
  const Operand target = Number(members_.target);
  if (step_.flush == Flush::kTarget || step_.flush == Flush::kLocal) {
    b_.Call(step_.flush == Flush::kTarget ? kWin_flush : kWin_flush_local, target, handle_);
  } else if (step_.flush != Flush::kNone) {
    b_.Call(step_.flush == Flush::kAll ? kWin_flush_all : kWin_flush_local_all, handle_);
  }
}

void Window::EndEpoch() {
  if (step_.sync == Epoch::kFence) {
    b_.Call(kWin_fence, Assertion(Constant::kMODE_NOSUCCEED), handle_);
  } else if (step_.sync == Epoch::kPost) {
    b_.Call(kWin_complete, handle_);
    b_.Call(kWin_wait, handle_);
  } else {
    if (step_.sync == Epoch::kLockAll) {
      b_.Call(kWin_unlock_all, handle_);
    } else {
      b_.Call(kWin_unlock, Number(members_.target), handle_);
    }
    Barrier();
  }
  TouchOwnMemory(exposed_.buffer, base_);
}

void Window::Free() {
  if (step_.dynamic && exposed_.bytes > 0) b_.Call(kWin_detach, handle_, base_);
  b_.Call(kWin_free, AddressOf(handle_));
  if (step_.memory == Memory::kAllocMem && Copies()) b_.Call(kFree_mem, base_);
}

}  // namespace mpifuzz
