#include "src/recording/call_steps.h"

#include "src/case/collectives.h"
#include "src/case/validate.h"

namespace mpifuzz {
namespace {

template <class Enum>
std::optional<Enum> Named(std::string_view name) {
  constexpr auto kNames = NamesOf(Enum{});
  const auto* const found = std::ranges::find(kNames, name);
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<Enum>(found - kNames.begin()));
}

// "isend" and "send_init" are "send" in another style.
std::pair<std::string, Style> StyledStemOf(const Use& use) {
  const std::string stem = StemOf(use);
  if (stem.ends_with("_init")) return {stem.substr(0, stem.rfind('_')), Style::kPersistent};
  return stem.starts_with('i') ? std::pair(stem.substr(1), Style::kNonblocking)
                               : std::pair(stem, Style::kBlocking);
}

}  // namespace

bool LeavesRequest(const Use& use) {
  return use.kind != CallKind::kProbe && StyledStemOf(use).second != Style::kBlocking;
}

void SetMessageCall(const Use& use, Messages& step) {
  const auto [stem, style] = StyledStemOf(use);
  step.large |= NameOf(use).ends_with("_c");
  if (use.kind == CallKind::kProbe) {
    step.receive = Named<Receiving>(StemOf(use)).value_or(step.receive);
  } else if (stem.starts_with("sendrecv")) {
    step.send = Named<Sending>(StemOf(use)).value_or(step.send);
  } else if (stem == "psend" || stem == "precv") {
    step.send = Sending::kPartitioned;
    (stem == "psend" ? step.partitions : step.into_partitions) = {use.number};
  } else if (stem == "mrecv") {
    step.receive = style == Style::kBlocking ? Receiving::kMprobe : Receiving::kImrecv;
  } else if (stem == "recv") {
    step.receive = *Named<Receiving>(NameOf(style));
  } else {
    step.send = *Named<Sending>(NameOf(style));
    step.mode = stem == "ssend"   ? SendMode::kSynchronous
                : stem == "bsend" ? SendMode::kBuffered
                : stem == "rsend" ? SendMode::kReady
                                  : SendMode::kStandard;
    if (step.mode == SendMode::kReady) step.post = Posting::kEarly;
  }
}

Collective CollectiveOf(const Use& use) {
  const auto [stem, style] = StyledStemOf(use);
  Collective step{
      .verb = Named<Gathering>(stem).value_or(Gathering::kBarrier), .style = style, .in_place = use.in_place};
  step.large = NameOf(use).ends_with("_c");
  if (InfoOf(step.verb).reduces) step.op = use.op < 0 ? Operator::kUser : static_cast<Operator>(use.op);
  // Whatever the program's topology was.
  if (InfoOf(step.verb).neighbors) step.comm = {{.verb = Making::kCart, .dims = {0}, .periods = {0}}};
  return step;
}

OneSided OneSidedOf(const Use& use) {
  const std::string stem = StemOf(use);
  OneSided step{.request = stem.starts_with('r')};
  step.verb = Named<Access>(stem.substr(step.request ? 1 : 0)).value_or(Access::kPut);
  step.large = NameOf(use).ends_with("_c");
  step.dynamic = step.request;
  step.sync = step.request ? Epoch::kLock : Epoch::kFence;
  step.replace = step.Accumulates() && use.op < 0;
  if (step.Accumulates() && !step.replace) step.op = static_cast<Operator>(use.op);
  return step;
}

FileAccess FileAccessOf(const Use& use) {
  const std::string stem = StemOf(use);
  const auto has = [&](const char* word) { return stem.contains(word); };
  FileAccess step{.verb = has("read") ? FileVerb::kRead : FileVerb::kWrite,
                  .collective = has("_all") || has("_ordered"),
                  .call = has("_begin")   ? FileCall::kSplit
                          : has("file_i") ? FileCall::kNonblocking
                                          : FileCall::kBlocking,
                  .pointer = has("_at")                          ? FilePointer::kNone
                             : has("_shared") || has("_ordered") ? FilePointer::kShared
                                                                 : FilePointer::kOwn};
  step.large = NameOf(use).ends_with("_c");
  return step;
}

std::optional<Waiting> WaitingOf(const Use& use) { return Named<Waiting>(StemOf(use)); }

std::string BrokenRuleOf(Case& scratch, const Step& step) {
  scratch.steps = {step};
  if (const Operation* const operation = OperationOf(step); operation != nullptr && operation->pending)
    scratch.steps.emplace_back(Complete{});
  const std::optional<BrokenRule> broken = Validate(scratch);
  scratch.steps.clear();
  return broken ? broken->rule : "";
}

}  // namespace mpifuzz
