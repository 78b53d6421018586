#include "src/plan/planner.h"

#include "src/case/disputes.h"
#include "src/plan/queries.h"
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

// On every rank and before any message, so that all ranks leave together if one assumption fails.
void Planner::AssumeDisputedExtents(const Case& c) {
  builder_.rank = c.ranks == 1 ? 0 : Op::kEveryRank;
  for (const AssumedExtent& assumed : AssumedExtents(c)) {
    builder_.step = assumed.step;
    AssumeExtent(builder_, handles_, assumed.type);
  }
}

const Plan& Planner::Lower(const Case& c, int only_rank) {
  builder_.Start(c, only_rank);
  handles_.Reset();

  AssumeDisputedExtents(c);
  for (builder_.step = 0; builder_.step < std::ssize(c.steps); ++builder_.step) {
    builder_.rank = 0;
    std::visit(Overloaded{[&](const Query& step) { LowerQuery(builder_, handles_, step); },
                          [&](const Lifetime& step) { LowerLifetime(builder_, handles_, step); },
                          [&](const Transfer& step) { LowerTransfer(builder_, handles_, step); }},
               c.steps[builder_.step]);
  }
  handles_.FreeAll();
  return plan_;
}

}  // namespace mpifuzz
