// Draws single steps of a program, over a few layouts and communicators that they share.
#pragma once

#include "src/case/case.h"
#include "src/generate/comm_maker.h"

namespace mpifuzz {

class OperationMaker {
 public:
  OperationMaker(const Swarm& swarm, Choices& choices, Case& c, bool for_threads = false);

  // Of the kinds that the swarm has on.
  Step Draw();
  Messages DrawMessages(bool partitioned = false);
  Collective DrawCollective(Gathering first, Gathering last);
  OneSided DrawOneSided();
  Completion DrawCompletion();

  // True as often as the swarm's steps take an option.
  bool Fancy() { return choices_.Percent(swarm_.option_percent); }

 private:
  void DrawLayouts();
  const DrawnComm& PickComm(bool needs_topology);
  std::vector<Piece> PickLayouts(const std::vector<Piece>& among);
  void DrawCalls(Messages& step, const Groups& groups);
  void DrawPartitions(Messages& step);
  void DrawReduction(Collective& step);
  template <class Kind>
  void DrawCommon(Kind& step, const Groups& groups);
  // Makes the change if `wanted`, unless it breaks a rule.
  template <class Kind>
  void Try(bool wanted, Kind& step, const Groups& groups, auto change);
  bool Fancy(Feature feature) { return swarm_.Has(feature) && Fancy(); }

  const Swarm& swarm_;
  Choices& choices_;
  Case& case_;
  const bool for_threads_;
  std::vector<Piece> layouts_,
      shorter_;  // Each list has one signature, and the second is a prefix of the first.
  std::vector<DrawnComm> comms_;
};

}  // namespace mpifuzz
