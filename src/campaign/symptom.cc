#include "src/campaign/symptom.h"

#include "src/plan/planner.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

Area AreaOf(Function function) {
  if (function < Function::kType_size) return Area::kLifetime;
  if (function < Function::kType_get_envelope) return Area::kBounds;
  if (function < Function::kStatus_set_elements) return Area::kDecoding;
  return function < Function::kPack_size ? Area::kCounting : Area::kTransfer;
}

Area AreaOf(const Op& op, const Failure& failure) {
  if (!failure.in_call) return Area::kBetweenCalls;
  if (op.subject == Subject::kDisputedExtent) return Area::kDisputedBounds;
  if (op.subject == Subject::kPosition) return Area::kTransfer;
  return op.subject == Subject::kStatus ? Area::kStatus : AreaOf(op.call.function);
}

bool GaveUp(const Op& op, const Failure& failure) {
  return failure.kind == Failure::kError || (op.subject == Subject::kPackSize && failure.got <= 0);
}

}  // namespace

Diagnosis Diagnose(const Case& c, const Failure& failure) {
  thread_local Planner planner;
  thread_local TraitFinder finder;
  const Plan& plan = planner.Lower(c);
  if (failure.op < 0 || failure.op >= std::ssize(plan.ops))
    return {.symptom = {Area::kBetweenCalls, failure.kind}};
  const Op& op = plan.ops[failure.op];
  return {{AreaOf(op, failure), failure.kind},
          static_cast<size_t>(op.step),
          finder.Of(c)[op.step],
          failure.site,
          GaveUp(op, failure) ? std::optional(op.call.function) : std::nullopt};
}

}  // namespace mpifuzz
