#include "src/generate/one_sided_steps.h"

#include "src/case/one_sided_rules.h"

namespace mpifuzz {
namespace {

// Leaves the step as it is if its types allow none of a few tries.
void DrawAccumulation(const Swarm& swarm, Choices& choices, const TypeTable& types, OneSided& step) {
  constexpr int kTries = 4;
  OneSided tried = step;
  tried.verb =
      choices.Of({Access::kAccumulate, Access::kAccumulate, Access::kAccumulate, Access::kGetAccumulate,
                  Access::kGetAccumulate, Access::kFetchAndOp, Access::kCompareAndSwap});
  if (tried.IsAtomic()) tried.from = tried.into = {{1, choices.From(swarm.leaves)}};
  for (int tries = 1; tries <= kTries; ++tries) {
    tried.no_op = tried.Fetches() && choices.OneIn(5);
    tried.replace =
        !tried.no_op && tried.verb != Access::kCompareAndSwap && (tries == kTries || choices.OneIn(8));
    tried.op = tried.Combines() ? static_cast<Operator>(choices.Below(static_cast<int>(Operator::kUser)))
                                : Operator{};
    if (!BrokenAccumulateRule(types, tried).empty()) continue;
    step = std::move(tried);
    return;
  }
}

}  // namespace

OneSided DrawOneSided(const Swarm& swarm, Choices& choices, const Case& c, OperationMaker& maker) {
  const DrawnComm& comm = maker.PickIntracomm();
  OneSided step{.verb = choices.Of({Access::kPut, Access::kGet})};
  step.comm = comm.comm;
  step.memory = choices.OneIn(4) ? Memory::kOwn : AnyOf<Memory>(choices);
  if (!BrokenOptionRule(step, comm.groups).empty()) step.comm = {{.verb = Making::kSplitType}};
  const Groups groups = GroupsOf(step.comm, c.ranks);
  const auto option = [&](bool wanted, auto change) { Try(wanted, step, groups, change); };
  step.from = maker.PickLayouts();
  step.into = maker.PickLayouts();
  if (choices.Percent(60)) DrawAccumulation(swarm, choices, c.types, step);
  step.distance = choices.OneIn(4) ? 0 : choices.Between(1, std::max(c.ranks - 1, 1));
  step.sync = choices.OneIn(4) ? Epoch::kFence : AnyOf<Epoch>(choices);
  step.dynamic = step.memory == Memory::kOwn && step.Locks();
  option(choices.OneIn(4), [](OneSided& s) { s.dynamic = true; });
  option(choices.OneIn(2), [](OneSided& s) { s.request = true; });
  option(choices.OneIn(2), [&](OneSided& s) { s.flush = AnyOf<Flush>(choices); });
  option(choices.OneIn(2), [&](OneSided& s) { s.unit = {choices.Of({2, 3, 4, 4, 8, 8, 12, 16, 100})}; });
  option(maker.Fancy(), [](OneSided& s) { s.uneven_units = true; });
  option(choices.OneIn(2), [&](OneSided& s) { s.lead = choices.Of({1, 2, 5, 40}); });
  option(maker.Fancy(), [&](OneSided& s) { s.burst = {choices.Of({2, 2, 3, 5, 20, 70})}; });
  option(maker.Fancy(Feature::kProcNull) && choices.OneIn(2), [](OneSided& s) { s.null_target = true; });
  for (bool OneSided::* flag : {&OneSided::lone, &OneSided::asserts, &OneSided::hints})
    step.*flag = maker.Fancy();
  maker.DrawCommon(step, groups);
  step.keep_window = step.rounds > 1 && !choices.OneIn(4);
  return step;
}

}  // namespace mpifuzz
