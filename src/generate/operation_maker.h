// Draws single steps of a program, over a few layouts and communicators that they share.
#pragma once

#include "src/case/case.h"
#include "src/case/operation_rules.h"
#include "src/generate/comm_maker.h"

namespace mpifuzz {

template <class Enum>
Enum AnyOf(Choices& choices) {
  return static_cast<Enum>(choices.Below(std::ssize(NamesOf(Enum{}))));
}

// Makes the change if `wanted`, unless it breaks a rule of the options.
template <OperationKind Kind>
void Try(bool wanted, Kind& step, const Groups& groups, auto change) {
  if (!wanted) return;
  Kind changed = step;
  change(changed);
  if (BrokenOptionRule(changed, groups).empty()) step = std::move(changed);
}

class OperationMaker {
 public:
  OperationMaker(const Swarm& swarm, Choices& choices, Case& c, bool for_threads = false);

  // Of the kinds that the swarm has on.
  Step Draw();
  Messages DrawMessages(bool partitioned = false);
  Collective DrawCollective(Gathering first, Gathering last);
  Completion DrawCompletion();
  // Now and then makes the blocks of a step's buffers the columns of a matrix. They can then not be
  // multiplied.
  void MaybeInterleave(Step& step);

  // True as often as the swarm's steps take an option.
  bool Fancy() { return choices_.Percent(swarm_.option_percent); }
  bool Fancy(Feature feature) { return swarm_.Has(feature) && Fancy(); }

  // For makers of other kinds of step.
  const DrawnComm& PickIntracomm();
  std::vector<Piece> PickLayouts() { return PickLayouts(layouts_); }
  template <OperationKind Kind>
  void DrawCommon(Kind& step, const Groups& groups);

 private:
  void DrawLayouts();
  void Interleave(std::vector<Piece>& layouts, int64_t blocks);
  const DrawnComm& PickComm(bool needs_topology);
  std::vector<Piece> PickLayouts(const std::vector<Piece>& among);
  void DrawCalls(Messages& step, const Groups& groups);
  void DrawPartitions(Messages& step);
  void DrawReduction(Collective& step);

  const Swarm& swarm_;
  Choices& choices_;
  Case& case_;
  const bool for_threads_;
  std::vector<Piece> layouts_,
      shorter_;  // Each list has one signature, and the second is a prefix of the first.
  std::vector<DrawnComm> comms_;
};

}  // namespace mpifuzz
