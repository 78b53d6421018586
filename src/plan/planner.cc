#include "src/plan/planner.h"

#include "src/case/disputes.h"
#include "src/case/workload.h"
#include "src/plan/queries.h"
#include "src/plan/sequence.h"
#include "src/plan/transfers.h"

namespace mpifuzz {
namespace {

void LowerLifetime(Builder& builder, Handles& handles, const Lifetime& step) {
  builder.rank = static_cast<int>(step.rank);
  switch (step.verb) {
    case Action::kCommit:
      handles.Committed(step.type);
      return;
    case Action::kRelease:
      return handles.ReleaseDescendants(step.type);
    case Action::kCrowd:
      return handles.AddCrowd(step.type, step.count);
  }
}

}  // namespace

void Planner::LowerStep(const Case& c, int step, Sequence* sequence) {
  builder_.step = step;
  if (sequence == nullptr || sequence->Idle()) ++builder_.scope.epoch;
  std::visit(Overloaded{[&](const Query& query) {
                          builder_.rank = 0;
                          LowerQuery(builder_, handles_, query);
                        },
                        [&](const Lifetime& lifetime) { LowerLifetime(builder_, handles_, lifetime); },
                        [&](const Transfer& transfer) { LowerTransfer(builder_, handles_, transfer); },
                        [](const Marker& /*marker*/) {}, [&](const auto& other) { sequence->Lower(other); }},
             c.steps[step]);
  builder_.rank = plan_.rank;
  builder_.tag = (builder_.tag + 1) % 32768;
}

// The main thread first commits the types that the others share, and gives each a world of its own.
void Planner::LowerThreads(const Case& c, std::span<const int> order, int tag_stride) {
  const auto starts_thread = [&](int step) { return IsMark(c.steps[step], Mark::kThread); };
  std::vector<Operand> worlds;
  for (const int step : order) {
    builder_.step = step;
    ForEachType(c.steps[step], [&](TypeId type) { handles_.Committed(type); });
    if (!starts_thread(step)) continue;
    worlds.push_back(builder_.Lasting(builder_.Declare("world", CType::kComm)));
    builder_.Call(Function::kComm_dup, Named(Constant::kCOMM_WORLD), AddressOf(worlds.back()));
  }
  auto next = order.begin();
  for (const Operand world : worlds) {
    ++builder_.scope.thread;
    builder_.Nest(
        Op::kThread,
        [&] {
          Sequence sequence(builder_, handles_, world, tag_stride);
          do {
            LowerStep(c, *next++, &sequence);
          } while (next != order.end() && !starts_thread(*next));
          sequence.communicators().FreeAll();
        },
        Number(builder_.scope.thread));
  }
  builder_.scope.thread = 0;
  builder_.Add(Op::kJoin);
  for (const Operand world : worlds) builder_.Call(Function::kComm_free, AddressOf(world));
}

void Planner::LowerProgram(const Case& c) {
  const std::vector<int> order = RunningOrder(c);
  const int tag_stride = static_cast<int>(order.size());
  Sequence sequence(builder_, handles_, Named(Constant::kCOMM_WORLD), tag_stride);
  // These assume something of the library, and the ranks can only leave together before any message.
  for (builder_.step = 0; builder_.step < std::ssize(c.steps); ++builder_.step) {
    const Operation* const operation = OperationOf(c.steps[builder_.step]);
    if (operation != nullptr && !operation->comm.empty() && operation->comm[0].verb == Making::kSplitType) {
      sequence.communicators().Get({operation->comm[0]});
    }
  }
  const auto threads =
      std::ranges::find_if(order, [&](int step) { return IsMark(c.steps[step], Mark::kThread); });
  for (auto step = order.begin(); step != threads; ++step) LowerStep(c, *step, &sequence);
  if (threads != order.end()) LowerThreads(c, {threads, order.end()}, tag_stride);
  sequence.communicators().FreeAll();
  handles_.FreeAll();

  builder_.step = order.back();
  if (IsMark(c.steps.back(), Mark::kFinalize)) builder_.Call(Function::kFinalize);
  if (!IsMark(c.steps.back(), Mark::kSoak)) return;
  // Keeps the ranks together, or a queue of early messages would pass for a leak.
  if (c.ranks > 1) builder_.Call(Function::kBarrier, Named(Constant::kCOMM_WORLD));
  builder_.Check(Op::kExpectSteady, Subject::kLeak, Number(std::get<Marker>(c.steps.back()).times));
}

const Plan& Planner::Lower(const Case& c, int rank) {
  builder_.Start(c, rank);
  handles_.Reset();
  // On every rank and before any message, so that all ranks leave together if one assumption fails.
  for (const AssumedExtent& assumed : AssumedExtents(c)) {
    builder_.step = assumed.step;
    AssumeExtent(builder_, handles_, assumed.type);
  }
  if (plan_.is_program) {
    LowerProgram(c);
  } else {
    for (int step = 0; step < std::ssize(c.steps); ++step) LowerStep(c, step, nullptr);
    handles_.FreeAll();
  }
  // A wildcard of one run must not catch a message of the next.
  if (c.runs > 1 && c.ranks > 1 && !c.steps.empty())
    builder_.Call(Function::kBarrier, Named(Constant::kCOMM_WORLD));
  return plan_;
}

}  // namespace mpifuzz
