// An array of requests with its statuses: completes it in any of the ways, and checks what comes back.
#pragma once

#include <vector>

#include "src/plan/builder.h"

namespace mpifuzz {

class Requests {
 public:
  explicit Requests(Builder& builder) : b_(builder) {}

  // Gives the first of `count` new places, which the caller fills before anything is completed.
  int Reserve(int64_t count, bool persistent);
  // Adds the null and the inactive requests that the completion asks for.
  void Pad(const Completion& completion);

  Operand Handle(int place) const { return ElementOf(handles_, place); }
  Operand Status(int place) const { return ElementOf(statuses_, place); }
  bool empty() const { return places_.empty(); }

  void Activate(int place) { places_[place].state = kActive; }
  void Start(int first, int count, bool at_once);
  void Free(int place);

  // Completes one of `count` active requests, and gives its handle, which the caller must fill again.
  Operand Recycle(int first, int count, Waiting by);

  // Active requests that cannot have completed yet.
  void ExpectNoneComplete(int first, int count, Waiting by);
  // Tests a request that is not active.
  void ExpectInactive(int place);

  void Complete(const Completion& completion);
  void FreePersistent();

 private:
  enum State : uint8_t { kIdle, kActive };
  struct Place {
    bool persistent;
    State state = kIdle;
  };

  Operand Flag();
  Operand Count() const { return Number(std::ssize(places_)); }
  void CompleteEach(Waiting by);
  void CompleteAll(Waiting by);
  void CompleteOneAtATime(Waiting by);
  void CallAny(bool waits, Operand count, Operand handles, Operand index, Operand status);
  void CompleteAny(bool waits, int64_t active);
  void CompleteSome(bool waits, int64_t active);
  void NoteCompleted(Operand index, Operand status);
  void ExpectHandle(int place, bool completed);
  void ExpectEmpty(Operand status);

  Builder& b_;
  std::vector<Place> places_;
  Operand handles_ = kNullPointer, statuses_ = kNullPointer, flag_ = kNullPointer, recycled_ = kNullPointer;
  bool keeps_statuses_ = true;
  Operand completions_;   // By place, for the calls that give indices.
  int32_t counting_ = 0;  // The aside that keeps them.
};

// Checks MPI_Test_cancelled.
void ExpectCancelled(Builder& b, Operand status, bool cancelled);

}  // namespace mpifuzz
