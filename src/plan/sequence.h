// Lowers the steps of one thread in turn, and keeps track of what they leave pending.
#pragma once

#include <memory>

#include "src/plan/operation_part.h"

namespace mpifuzz {

class Sequence {
 public:
  Sequence(Builder& builder, Handles& handles, Operand world, int tag_stride)
      : state_{builder, handles, Communicators(builder, world), tag_stride} {}

  // Whether the next step may reuse all memory.
  bool Idle() const { return pending_.empty(); }
  Communicators& communicators() { return state_.communicators; }

  void Lower(const Messages& step);
  void Lower(const Collective& step);
  void Lower(const OneSided& step);
  void Lower(const FileAccess& step);
  void Lower(const Complete& step);

 private:
  struct Pending {
    std::unique_ptr<OperationPart> part;
    int step;
  };

  void Run(const Operation& step, auto make_part);

  ProgramState state_;
  std::unique_ptr<Requests> pending_requests_;
  std::vector<Pending> pending_;
};

}  // namespace mpifuzz
