#include "src/plan/requests.h"

namespace mpifuzz {
namespace {

using enum Function;

// A library may need a few calls before it gets something wrong.
constexpr int kEarlyTests = 4;

bool Waits(Waiting by) { return by == Waiting::kWaitany || by == Waiting::kWaitsome; }
bool GivesSome(Waiting by) { return by == Waiting::kWaitsome || by == Waiting::kTestsome; }
bool GivesAny(Waiting by) { return by == Waiting::kWaitany || by == Waiting::kTestany; }
bool GivesAll(Waiting by) { return by == Waiting::kWaitall || by == Waiting::kTestall; }

constexpr Operand kInt{.kind = Operand::kLeaf, .ref = Index(TypeId::kINT)};

}  // namespace

void ExpectCancelled(Builder& b, Operand status, bool cancelled) {
  b.Aside([&] {
    const Call blamed = b.last_call();
    const Operand flag = b.Scratch("cancelled", CType::kInt);
    b.Call(kTest_cancelled, AddressOf(status), AddressOf(flag));
    b.Blame(blamed);
    b.ExpectFlag(Subject::kCancelled, flag, cancelled);
  });
}

int Requests::Reserve(int64_t count, bool persistent) {
  const int first = static_cast<int>(places_.size());
  if (count == 0) return first;
  if (first == 0) {
    handles_ = b_.DeclareArray("requests", CType::kRequest, count);
    statuses_ = b_.DeclareArray("statuses", CType::kStatus, count);
  }
  places_.resize(first + count, {persistent});
  for (const Operand array : {handles_, statuses_})
    b_.plan().variables[array.ref].length = static_cast<int32_t>(places_.size());
  return first;
}

void Requests::Pad(const Completion& completion) {
  for (int64_t i = 0; i < completion.nulls; ++i)
    b_.Add(Op::kSet, Handle(Reserve(1, false)), Named(Constant::kREQUEST_NULL));
  for (int64_t i = 0; i < completion.inactive; ++i) {
    b_.Call(i % 2 == 0 ? kRecv_init : kSend_init, kNullPointer, Number(0), kInt, Number(0), Number(0),
            Named(Constant::kCOMM_SELF), AddressOf(Handle(Reserve(1, true))));
  }
}

Operand Requests::Flag() {
  if (flag_.kind == Operand::kNull) flag_ = b_.Declare("flag", CType::kInt);
  return flag_;
}

void Requests::Start(int first, int count, bool at_once) {
  if (at_once && count > 0) b_.Call(kStartall, Number(count), AddressOf(Handle(first)));
  for (int place = first; place < first + count; ++place) {
    if (!at_once) b_.Call(kStart, AddressOf(Handle(place)));
    Activate(place);
  }
}

void Requests::Free(int place) {
  b_.Call(kRequest_free, AddressOf(Handle(place)));
  b_.Expect(Subject::kRequest, Handle(place), Named(Constant::kREQUEST_NULL));
  places_[place] = {false};
}

void Requests::FreePersistent() {
  for (int place = 0; place < std::ssize(places_); ++place) {
    if (places_[place].persistent) Free(place);
  }
}

void Requests::CallAny(bool waits, Operand count, Operand handles, Operand index, Operand status) {
  if (waits) return b_.Call(kWaitany, count, handles, AddressOf(index), status);
  b_.Poll(Flag(), [&] { b_.Call(kTestany, count, handles, AddressOf(index), AddressOf(Flag()), status); });
}

Operand Requests::Recycle(int first, int count, Waiting by) {
  if (recycled_.kind == Operand::kNull) recycled_ = b_.Declare("slot", CType::kInt);
  const Operand index = recycled_;
  CallAny(Waits(by) || by <= Waiting::kWaitall, Number(count), AddressOf(Handle(first)), index,
          Named(Constant::kSTATUS_IGNORE));
  b_.Check(Op::kExpectRange, Subject::kIndex, index, Number(0), Number(count - 1));
  if (first != 0) b_.Add(Op::kAdd, index, Number(first));
  b_.Expect(Subject::kRequest, ElementOf(handles_, index), Named(Constant::kREQUEST_NULL));
  return ElementOf(handles_, index);
}

void Requests::ExpectNoneComplete(int first, int count, Waiting by) {
  if (count == 0) return;
  const Operand handles = AddressOf(Handle(first)), statuses = AddressOf(Status(first));
  const auto test = [&] {
    if (GivesSome(by)) {
      const Operand completed = b_.Scratch("outcount", CType::kInt);
      b_.Call(kTestsome, Number(count), handles, AddressOf(completed),
              b_.DeclareArray("indices", CType::kInt, count), statuses);
      return b_.Expect(Subject::kTooEarly, completed, Number(0));
    }
    const Operand index = b_.Scratch("which", CType::kInt);
    if (GivesAny(by)) {
      b_.Call(kTestany, Number(count), handles, AddressOf(index), AddressOf(Flag()), statuses);
    } else if (GivesAll(by)) {
      b_.Call(kTestall, Number(count), handles, AddressOf(Flag()), statuses);
    } else {
      const bool peeks = by == Waiting::kGetStatus;
      b_.Call(peeks ? kRequest_get_status : kTest, peeks ? Handle(first) : handles, AddressOf(Flag()),
              statuses);
    }
    b_.ExpectFlag(Subject::kTooEarly, Flag(), false);
    if (GivesAny(by)) b_.Expect(Subject::kCompletion, index, Named(Constant::kUNDEFINED));
  };
  b_.Aside([&] {
    b_.Loop(kEarlyTests, test);
    for (int place = first; place < first + count; ++place) ExpectHandle(place, false);
  });
}

void Requests::ExpectInactive(int place) {
  b_.Aside([&] {
    for (const Function function : {kRequest_get_status, kTest}) {
      const Operand status = b_.Scratch("status", CType::kStatus);
      b_.Add(Op::kPoison, status);
      b_.Call(function, function == kTest ? AddressOf(Handle(place)) : Handle(place), AddressOf(Flag()),
              AddressOf(status));
      b_.ExpectFlag(Subject::kCompletion, Flag(), true);
      ExpectEmpty(status);
    }
    ExpectHandle(place, true);
  });
}

void Requests::ExpectHandle(int place, bool completed) {
  const bool null = completed && !places_[place].persistent;
  b_.Check(null ? Op::kExpectOneOf : Op::kExpectOther, Subject::kRequest, Handle(place),
           Named(Constant::kREQUEST_NULL));
}

void Requests::ExpectEmpty(Operand status) {
  b_.Expect(Subject::kEmptyStatus, Retagged(status, Operand::kSource), Named(Constant::kANY_SOURCE));
  b_.Expect(Subject::kEmptyStatus, Retagged(status, Operand::kTag), Named(Constant::kANY_TAG));
  b_.Aside([&] {
    const Call blamed = b_.last_call();
    const Operand count = b_.Scratch("count", CType::kInt);
    b_.Call(kGet_count, AddressOf(status), kInt, AddressOf(count));
    b_.Blame(blamed);
    b_.Expect(Subject::kEmptyStatus, count, Number(0));
  });
  ExpectCancelled(b_, status, false);
}

void Requests::CompleteEach(Waiting by) {
  const Operand ignored = Named(Constant::kSTATUS_IGNORE);
  for (int place = 0; place < std::ssize(places_); ++place) {
    const Operand handle = Handle(place), status = keeps_statuses_ ? AddressOf(Status(place)) : ignored;
    if (by == Waiting::kWait) {
      b_.Call(kWait, AddressOf(handle), status);
    } else if (by == Waiting::kTest) {
      b_.Poll(Flag(), [&] { b_.Call(kTest, AddressOf(handle), AddressOf(Flag()), status); });
    } else {
      b_.Poll(Flag(), [&] { b_.Call(kRequest_get_status, handle, AddressOf(Flag()), status); });
      if (places_[place].state == kActive) ExpectHandle(place, false);
      b_.Call(kWait, AddressOf(handle), ignored);
    }
  }
  if (by == Waiting::kGetStatus) b_.Blame({kRequest_get_status});
}

void Requests::CompleteAll(Waiting by) {
  const Operand statuses = keeps_statuses_ ? statuses_ : Named(Constant::kSTATUSES_IGNORE);
  if (by == Waiting::kWaitall) return b_.Call(kWaitall, Count(), handles_, statuses);
  b_.Poll(Flag(), [&] { b_.Call(kTestall, Count(), handles_, AddressOf(Flag()), statuses); });
}

void Requests::NoteCompleted(Operand index, Operand status) {
  b_.Check(Op::kExpectRange, Subject::kIndex, index, Number(0), Number(std::ssize(places_) - 1));
  if (keeps_statuses_) b_.Add(Op::kSet, ElementOf(statuses_, index), status);
  b_.Aside(counting_, [&] { b_.Add(Op::kAdd, ElementOf(completions_, index), Number(1)); });
}

void Requests::CompleteAny(bool waits, int64_t active) {
  const Operand index = b_.Scratch("which", CType::kInt), status = b_.Scratch("status", CType::kStatus);
  if (active > 0) {
    b_.Loop(active, [&] {
      CallAny(waits, Count(), handles_, index,
              keeps_statuses_ ? AddressOf(status) : Named(Constant::kSTATUS_IGNORE));
      NoteCompleted(index, status);
    });
  }
  b_.Aside([&] {
    b_.Add(Op::kPoison, status);
    if (waits) {
      b_.Call(kWaitany, Count(), handles_, AddressOf(index), AddressOf(status));
    } else {
      b_.Call(kTestany, Count(), handles_, AddressOf(index), AddressOf(Flag()), AddressOf(status));
      b_.ExpectFlag(Subject::kCompletion, Flag(), true);
    }
    b_.Expect(Subject::kCompletion, index, Named(Constant::kUNDEFINED));
    ExpectEmpty(status);
  });
}

void Requests::CompleteSome(bool waits, int64_t active) {
  const Operand completed = b_.Scratch("outcount", CType::kInt), total = b_.Scratch("completed", CType::kInt);
  const Operand index = b_.Scratch("which", CType::kInt),
                indices = b_.DeclareArray("indices", CType::kInt, std::ssize(places_));
  const Operand some = b_.DeclareArray("some", CType::kStatus, std::ssize(places_));
  const auto call = [&] {
    b_.Call(waits ? kWaitsome : kTestsome, Count(), handles_, AddressOf(completed), indices,
            keeps_statuses_ ? some : Named(Constant::kSTATUSES_IGNORE));
  };
  const auto complete_some = [&] {
    waits ? call() : b_.Poll(completed, call);
    b_.Check(Op::kExpectRange, Subject::kIndex, completed, Number(1), Number(active));
    b_.Add(Op::kAdd, total, completed);
    b_.Check(Op::kExpectRange, Subject::kIndex, total, Number(1), Number(active));
    b_.Nest(
        Op::kLoop,
        [&] {
          b_.Add(Op::kSet, index, ElementOf(indices, kLoopIndex));
          NoteCompleted(index, ElementOf(some, kLoopIndex));
        },
        completed);
  };
  if (active > 0) {
    b_.Add(Op::kSet, total, Number(0));
    b_.Nest(Op::kUntil, complete_some, total, Number(active));
  }
  b_.Aside([&] {
    call();
    b_.Expect(Subject::kCompletion, completed, Named(Constant::kUNDEFINED));
  });
}

// Each active request must be named exactly once, and no other.
void Requests::CompleteOneAtATime(Waiting by) {
  const int64_t active = std::ranges::count(places_, kActive, &Place::state), places = std::ssize(places_);
  completions_ = b_.DeclareArray("completions", CType::kInt, places);
  counting_ = b_.NewAside();
  if (places > 0)
    b_.Aside(counting_, [&] {
      b_.Loop(places, [&] { b_.Add(Op::kSet, ElementOf(completions_, kLoopIndex), Number(0)); });
    });
  GivesSome(by) ? CompleteSome(Waits(by), active) : CompleteAny(Waits(by), active);
  b_.Aside(counting_, [&] {
    for (int place = 0; place < places; ++place) {
      b_.Expect(Subject::kCompletion, ElementOf(completions_, place),
                Number(places_[place].state == kActive));
    }
  });
}

void Requests::Complete(const Completion& completion) {
  const Waiting by = completion.by;
  const bool gives_indices = GivesAny(by) || GivesSome(by);
  keeps_statuses_ = !completion.ignore_status;
  if (keeps_statuses_ && !empty()) b_.Add(Op::kPoison, statuses_);
  gives_indices ? CompleteOneAtATime(by) : GivesAll(by) ? CompleteAll(by) : CompleteEach(by);
  for (int place = 0; place < std::ssize(places_); ++place) ExpectHandle(place, true);
  for (int place = 0; place < std::ssize(places_); ++place) {
    const bool was_active = std::exchange(places_[place].state, kIdle) == kActive;
    if (!was_active && keeps_statuses_ && !gives_indices) ExpectEmpty(Status(place));
  }
}

}  // namespace mpifuzz
