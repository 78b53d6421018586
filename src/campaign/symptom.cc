#include "src/campaign/symptom.h"

#include "src/plan/planner.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

Area AreaOf(const Op& op, const Failure& failure) {
  static constexpr std::array kByChapter = {
      Area::kLifetime, Area::kBounds,        Area::kDecoding, Area::kCounting, Area::kTransfer,
      Area::kTransfer, Area::kCommunicators, Area::kTransfer, Area::kTransfer, Area::kEnding};
  if (!failure.in_call) return Area::kBetweenCalls;
  if (Failure::IsReport(failure.kind)) return Area::kSanitized;
  switch (op.subject) {
    case Subject::kDisputedExtent:
      return Area::kDisputedBounds;
    case Subject::kPosition:
    case Subject::kData:
    case Subject::kSourceKept:
      return Area::kTransfer;
    case Subject::kStatus:
    case Subject::kAmount:
      return Area::kStatus;
    case Subject::kEmptyStatus:
    case Subject::kCancelled:
    case Subject::kIndex:
    case Subject::kCompletion:
    case Subject::kRequest:
    case Subject::kTooEarly:
      return Area::kRequests;
    case Subject::kWindowShape:
    case Subject::kFilePlace:
      return Area::kCounting;
    case Subject::kLeak:
      return Area::kMemory;
    default:
      return kByChapter[static_cast<int>(ChapterOf(op.call.function))];
  }
}

bool GaveUp(const Op& op, const Failure& failure) {
  return failure.kind == Failure::kError || (op.subject == Subject::kPackSize && failure.got <= 0);
}

}  // namespace

Diagnosis Diagnose(const Case& c, const Failure& failure) {
  thread_local Planner planner;
  thread_local TraitFinder finder;
  const Plan& plan = planner.Lower(c, failure.rank);
  if (failure.op < 0 || failure.op >= std::ssize(plan.ops))
    return {.symptom = {Area::kBetweenCalls, failure.kind}, .setup = c.setup};
  const Op& op = plan.ops[failure.op];
  return {{AreaOf(op, failure), failure.kind},
          static_cast<size_t>(op.step),
          finder.Of(c)[op.step],
          failure.site,
          GaveUp(op, failure) ? std::optional(op.call.function) : std::nullopt,
          c.setup,
          op.call.function};
}

bool FailIdentically(const FailedCase& a, const FailedCase& b) {
  const Failure &x = a.failure, &y = b.failure;
  if (a.diagnosis.symptom != b.diagnosis.symptom || x.site != y.site || x.rank != y.rank) return false;
  if (x.kind == Failure::kError) {
    // What follows the class names the call.
    const auto class_of = [](std::string_view text) { return text.substr(0, text.find_first_of(",\n")); };
    return class_of(x.error_text.data()) == class_of(y.error_text.data());
  }
  return x.offset == y.offset && x.got == y.got;
}

}  // namespace mpifuzz
