// The calls that make, synchronize and free one member's window.
#pragma once

#include "src/case/groups.h"
#include "src/plan/builder.h"

namespace mpifuzz {

class Window {
 public:
  // The member's own place, and its peers'.
  struct Members {
    Operand comm;
    int size, own;
    int target, origin;  // The one that it accesses, and the one that accesses it.
  };
  // Its contents are in a buffer, and are copied if the window's memory is the library's.
  struct Exposed {
    Operand buffer;
    int64_t bytes;
  };

  Window(Builder& builder, const OneSided& step, const Members& members);

  void Make(const Exposed& exposed);
  // For a shared window.
  void ExpectSizeOfTarget(int64_t bytes);
  // For a dynamic window: a variable with the address of the byte that the target gives `offset` for.
  Operand ExchangeAddresses(int64_t offset);
  // Between epochs the rank may use its buffer.
  void BeginEpoch();
  void FlushAsAsked();
  void EndEpoch();
  void Free();

  Operand handle() const { return handle_; }

 private:
  bool Copies() const { return step_.memory != Memory::kOwn && exposed_.bytes > 0; }
  Operand Assertion(Constant mode) const { return step_.asserts ? Named(mode) : Number(0); }
  void CallWithGroupOf(Function function, int member, int caller);
  void TouchOwnMemory(Operand to, Operand from);
  void Barrier();

  Builder& b_;
  const OneSided& step_;
  const Members members_;
  const Operand handle_;
  Operand base_;
  Exposed exposed_{};
};

}  // namespace mpifuzz
