// Keeps track of a rank's communicators, and makes one when it is first needed.
#pragma once

#include <deque>

#include "src/case/groups.h"
#include "src/plan/builder.h"

namespace mpifuzz {

class Communicators {
 public:
  struct Made {
    Comm comm;
    Groups groups;
    Operand handle;
    bool live = false;
    int step = 0;  // That last asked for it.
  };

  Communicators(Builder& builder, Operand world);

  // Every rank must ask for the same ones in the same order. The result stays valid.
  const Made& Get(const Comm& comm);
  void Free(const Comm& comm);
  void FreeAll();

  Operand world() const { return made_.front().handle; }

 private:
  void Release(Made& made);

  Builder& b_;
  std::deque<Made> made_;
};

// A member's number, or MPI_PROC_NULL.
inline Operand MemberOperand(int member) {
  return member == kNoRank ? Named(Constant::kPROC_NULL) : Number(member);
}

}  // namespace mpifuzz
