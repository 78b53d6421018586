#include "src/case/operation_rules.h"

#include "src/case/collectives.h"
#include "src/case/traffic.h"

namespace mpifuzz {
namespace {

using Rule = std::string_view;
constexpr int64_t kMaxMany = 100'000, kMaxSmall = 1000, kMaxOvertakingBurst = 8;

bool Between(int64_t value, int64_t low, int64_t high) { return value >= low && value <= high; }

Rule CheckCommon(const Operation& step, bool persistent) {
  if (!Between(step.rounds, 1, kMaxMany)) return "rounds must be between 1 and 100000";
  if (!Between(step.salt, 0, kMaxSmall)) return "salt must be between 0 and 1000";
  if (!Between(step.from_buffer, 0, kMaxSmall) || !Between(step.into_buffer, 0, kMaxSmall))
    return "a buffer's number is between 1 and 1000";
  if (step.from_buffer != 0 && step.from_buffer == step.into_buffer) {
    return "a buffer that is being received into must not also be sent from (MPI 4.1, 2.3 and 3.7.2)";
  }
  if (step.pending && step.rounds > 1)
    return "a round must complete before the next reuses its buffers (MPI 4.1, 3.7.2)";
  if (step.pending && (step.completion.by != Waiting::kWait || step.completion.ignore_status)) {
    return "a pending step is completed as the next `complete` step says";
  }
  if (step.test_inactive && !persistent) return "test_inactive needs persistent requests";
  if (step.unstarted && !persistent) return "unstarted needs persistent requests";
  if (step.free_comm && (step.comm.empty() || step.comm.back().verb == Making::kSelf)) {
    return "a predefined communicator cannot be freed (MPI 4.1, 7.4.3)";
  }
  return BrokenOptionRule(step.completion);
}

Rule CheckNumbers(const Messages& m, const Groups& groups) {
  if (!Between(m.root, 0, std::ssize(groups.seats) - 1)) return "no such rank";
  if (!Between(m.distance, 0, kMaxSmall)) return "distance must be between 0 and 1000";
  if (!Between(m.burst, 1, kMaxMany) || !Between(m.partitions, 1, kMaxMany) ||
      !Between(m.into_partitions, 1, kMaxMany)) {
    return "burst and the numbers of partitions must be between 1 and 100000";
  }
  if (!Between(m.pool, 0, kMaxMany) || !Between(m.cancelled, 0, kMaxMany))
    return "pool and cancelled must be between 0 and 100000";
  const bool needs_own_group = m.traffic == Traffic::kSelf || m.traffic == Traffic::kHalo;
  return groups.inter && needs_own_group ? "an intercommunicator links only its two groups (MPI 4.1, 7.6)"
                                         : "";
}

Rule CheckCalls(const Messages& m) {
  if (m.send >= Sending::kSendrecv && (m.mode != SendMode::kStandard || m.receive != Receiving::kBlocking)) {
    return "this way of sending takes no mode=, and no receive= since it receives too";
  }
  if (m.Combined() && (m.post != Posting::kAnyTime || m.tags == Tags::kFalling))
    return "a call that sends and receives does both at once";
  if (m.Replaces() && (m.from_bottom || m.from_buffer != 0 || m.any_source)) {
    return "the replace calls have one buffer, and take no any_source here";
  }
  if (m.Partitioned()) {
    if (m.any_source || m.any_tag || m.from_bottom || m.into_bottom)
      return "partitioned calls take no wildcards and no MPI_BOTTOM (MPI 4.1, 4.2.1)";
    if (m.post == Posting::kLate || m.tags != Tags::kSame || m.free_comm)
      return "partitioned messages take no post=late, tags or free_comm";
  } else if (m.partitions != 1 || m.into_partitions != 1 || m.pready != Readying::kRising || m.parrived) {
    return "partitions, pready and parrived need send=partitioned";
  }
  if (m.free_requests && (!m.SendsLeaveRequests() || m.pool != 0)) {
    return "only the request of a plain nonblocking or persistent send may be freed while active (MPI 4.1, "
           "3.7.3)";
  }
  if (m.pool != 0 && (m.send != Sending::kNonblocking || !m.ReceivesReturn() || m.post == Posting::kLate)) {
    return "a pool needs send=nonblocking, and receives that are posted first without blocking";
  }
  return "";
}

Rule CheckProgress(const Messages& m, const Groups& groups) {
  if (m.mode == SendMode::kReady && m.post != Posting::kEarly)
    return "a ready send needs its receive posted first: post=early (MPI 4.1, 3.4)";
  if (m.post == Posting::kEarly && !m.ReceivesReturn() && !m.Partitioned())
    return "a blocking receive before its send would deadlock (MPI 4.1, 3.5)";
  if (m.post == Posting::kLate && !m.SendsReturn())
    return "a blocking send before its receive relies on buffering (MPI 4.1, 3.5)";
  if (m.InLockstep() && m.tags == Tags::kFalling)
    return "blocking calls in opposite orders rely on buffering (MPI 4.1, 3.5)";
  const bool simple = m.traffic <= Traffic::kOutward && !(groups.inter && m.traffic == Traffic::kRing);
  if (m.InLockstep() && m.any_source && !simple) {
    return "with blocking calls at both ends, any_source could deadlock this traffic (MPI 4.1, 3.5)";
  }
  if (m.pending && (m.mode == SendMode::kBuffered || m.free_requests || NeedsFence(m, groups))) {
    return "buffered sends, freed requests and receives with both wildcards cannot be left pending";
  }
  return "";
}

Rule CheckMatching(const Messages& m, const Groups& groups) {
  if (m.tags == Tags::kFalling && (m.any_tag || m.any_source)) return "tags=falling takes no wildcards";
  if (m.any_source && !m.any_tag && m.tags != Tags::kSame)
    return "any_source with several tags needs any_tag too";
  if (m.any_source && m.completion.ignore_status) return "any_source needs the status";
  const bool overtaking = groups.Promises(Hint::kAllowOvertaking);
  if ((m.any_tag && groups.Promises(Hint::kNoAnyTag)) ||
      (m.any_source && groups.Promises(Hint::kNoAnySource))) {
    return "the communicator's hint promises that this wildcard is not used (MPI 4.1, 7.4.4)";
  }
  const bool one_each = m.burst == 1 && m.traffic != Traffic::kHalo && m.traffic != Traffic::kBoth;
  if (overtaking &&
      (m.any_tag || m.any_source || m.burst > kMaxOvertakingBurst || (m.tags == Tags::kSame && !one_each))) {
    return "with allow_overtaking, messages need tags of their own, no wildcards and bursts of at most 8 "
           "(MPI 4.1, 7.4.4)";
  }
  return "";
}

Rule CheckArguments(const Collective& step, const GatheringInfo& info) {
  if (!Between(step.uneven, 0, kMaxSmall) || !Between(step.gap, 0, kMaxSmall))
    return "uneven and gap must be between 0 and 1000";
  if (step.root != 0 && !info.Rooted()) return "this collective has no root";
  if (step.op != Operator::kSum && !info.reduces) return "only a reduction takes op";
  if (step.uneven != 0 && !info.Varies()) return "only a collective with an array of counts takes uneven";
  if ((step.gap != 0 || step.reversed) && (!info.Varies() || info.reduces))
    return "only a collective with displacements takes gap or reversed";
  if (info.reduces && (step.from_bottom || step.into_bottom))
    return "reductions at MPI_BOTTOM are not supported";
  if (step.pending && step.style == Style::kBlocking) return "a blocking collective cannot be pending";
  if (step.verb == Gathering::kReduceLocal && (step.style != Style::kBlocking || !step.comm.empty()))
    return "reduce_local is blocking, and has no communicator";
  const bool plain =
      !step.large && !step.from_bottom && !step.into_bottom && step.from_buffer == 0 && step.into_buffer == 0;
  return step.verb == Gathering::kBarrier && (!plain || !step.from.empty() || !step.into.empty())
             ? "a barrier moves no data"
             : "";
}

// For a step that makes a window or opens a file, and is done with it at its end.
Rule CheckSelfContained(const Operation& step, bool has_requests) {
  if (!has_requests && step.completion != Completion{.ignore_status = step.completion.ignore_status})
    return "with no request there is nothing to complete";
  if (step.pending || step.free_comm || step.from_buffer != 0 || step.into_buffer != 0)
    return "windows and files take no pending, free_comm or numbered buffer";
  return CheckCommon(step, false);
}

Rule CheckWindow(const OneSided& step, const Groups& groups) {
  if (!Between(step.distance, 0, kMaxSmall) || !Between(step.lead, 0, kMaxSmall))
    return "distance and lead must be between 0 and 1000";
  if (!Between(step.unit, 1, kMaxSmall) || !Between(step.burst, 1, kMaxSmall))
    return "unit and burst must be between 1 and 1000";
  if (step.dynamic && (step.unit != 1 || step.uneven_units || step.memory >= Memory::kAllocate))
    return "a dynamic window has a unit of 1, and allocates nothing (MPI 4.1, 12.2.4)";
  if (step.Locks() && !step.dynamic && step.memory == Memory::kOwn)
    return "a lock on the program's own memory is portable only with dynamic=yes (MPI 4.1, 12.5.3)";
  const bool shares_memory =
      std::ranges::all_of(groups.groups, [](const Group& g) { return g.size() == 1; }) ||
      (!step.comm.empty() && step.comm[0].verb == Making::kSplitType);
  return step.memory == Memory::kShared && !shares_memory
             ? "memory=shared needs a communicator that comes from comm_split_type (MPI 4.1, 12.2.3)"
             : "";
}

Rule CheckAccess(const OneSided& step) {
  if (IsUserDefined(step.op)) return "one-sided calls take no user operations (MPI 4.1, 12.3.4)";
  const bool takes_op = step.Accumulates() && step.verb != Access::kCompareAndSwap;
  if (step.replace ? !takes_op || step.no_op : step.no_op && !step.Fetches())
    return "only an accumulating call takes replace, only a fetching one no_op, and none both";
  if (step.op != Operator::kSum && !step.Combines()) return "only a call that combines takes op";
  if (step.IsAtomic() && (step.request || step.large))
    return "this call has no form with a request, and no _c form";
  if (!step.request && step.completion.ignore_status) return "with no request there is no status";
  return !step.Locks() && (step.request || step.flush != Flush::kNone)
             ? "requests and flushes need a lock (MPI 4.1, 12.3.5 and 12.5.4)"
             : "";
}

Rule CheckNumbers(const FileAccess& step) {
  constexpr int64_t kMaxPlace = int64_t{1} << 40, kMaxBytes = 64 << 20, kMaxMembers = 128;
  for (const Numbers* list : {&step.displacements, &step.offsets}) {
    if (std::ssize(*list) > kMaxMembers) return "displacements and offsets are lists of at most 128";
    if (!std::ranges::all_of(*list, [](int64_t place) { return Between(place, 0, kMaxPlace); }))
      return "displacements and offsets must be 0 or more (MPI 4.1, 14.4.1), and at most 2^40";
  }
  for (const int64_t bytes : {step.cut, step.tail, step.cb_buffer_size, step.sieve_size}) {
    if (!Between(bytes, 0, kMaxBytes))
      return "cut, tail and the sizes of buffers must be between 0 and 64 MiB";
  }
  return Between(step.cb_nodes, 0, kMaxSmall) ? "" : "cb_nodes must be between 0 and 1000";
}

Rule CheckCalls(const FileAccess& step) {
  const bool shared = step.pointer == FilePointer::kShared;
  if (step.call == FileCall::kSplit && !step.collective)
    return "only a collective call can be split (MPI 4.1, 14.4.5)";
  if (shared && step.collective && step.call == FileCall::kNonblocking)
    return "the ordered calls have no nonblocking form (MPI 4.1, 14.4.1)";
  if (shared && (step.overlay || step.reversed))
    return "with a shared pointer all members have one view, so there is no overlay or reversed (MPI 4.1, "
           "14.4.4)";
  if (step.pointer == FilePointer::kNone &&
      (step.seek != Whence::kSet || step.ask == FileQuestion::kPosition))
    return "seek and ask=position need a pointer";
  if (step.open == Opening::kCreate && (step.Reads() || step.cut != 0 || step.tail != 0))
    return "a file that is created is empty, so it takes no read, cut or tail";
  if (step.cut != 0 && step.tail != 0) return "a file is either cut or has a tail";
  return step.no_indep_rw && (!step.collective || shared) ? "no_indep_rw promises plain collective calls"
                                                          : "";
}

}  // namespace

Rule BrokenOptionRule(const Completion& completion) {
  return Between(completion.nulls, 0, kMaxMany) && Between(completion.inactive, 0, kMaxMany)
             ? ""
             : "nulls and inactive must be between 0 and 100000";
}

Rule BrokenOptionRule(const Messages& step, const Groups& groups) {
  const bool persistent =
      step.send == Sending::kPersistent || step.receive == Receiving::kPersistent || step.Partitioned();
  if (step.startall && !persistent) return "startall needs persistent requests";
  for (const Rule rule : {CheckCommon(step, persistent), CheckNumbers(step, groups), CheckCalls(step),
                          CheckProgress(step, groups), CheckMatching(step, groups)}) {
    if (!rule.empty()) return rule;
  }
  return "";
}

Rule BrokenOptionRule(const Collective& step, const Groups& groups) {
  const GatheringInfo info = InfoOf(step.verb);
  if (!Between(step.root, 0, std::ssize(groups.seats) - 1)) return "no such rank";
  if (const Rule rule = CheckArguments(step, info); !rule.empty()) return rule;
  if (step.in_place && (groups.inter || info.neighbors || step.verb <= Gathering::kBcast ||
                        step.verb == Gathering::kReduceLocal)) {
    return "this call, or an intercommunicator, takes no MPI_IN_PLACE (MPI 4.1, 6.2.1)";
  }
  if (groups.inter && step.verb >= Gathering::kReduceScatterBlock)
    return "scans and reduce_scatter need an intracommunicator";
  if (info.neighbors && groups.topology == Topology::kNone)
    return "a neighbourhood collective needs a topology (MPI 4.1, 8.6)";
  if (info.neighbors && groups.topology == Topology::kUnorderedDistGraph) {
    return "the library chooses the order of dist_graph's neighbours; use dist_graph_adjacent (MPI 4.1, "
           "8.5.5)";
  }
  return CheckCommon(step, step.style == Style::kPersistent);
}

Rule BrokenOptionRule(const OneSided& step, const Groups& groups) {
  if (groups.inter) return "a window needs an intracommunicator (MPI 4.1, 12.2.1)";
  if (step.from_bottom || step.into_bottom) return "one-sided calls take no MPI_BOTTOM";
  for (const Rule rule :
       {CheckWindow(step, groups), CheckAccess(step), CheckSelfContained(step, step.request)}) {
    if (!rule.empty()) return rule;
  }
  return "";
}

Rule BrokenOptionRule(const FileAccess& step, const Groups& groups) {
  if (groups.inter) return "a file needs an intracommunicator (MPI 4.1, 14.2.1)";
  if (step.Reads() ? step.from_bottom : step.into_bottom)
    return "a filetype must not hold absolute addresses (MPI 4.1, 14.3)";
  const bool has_request = step.call == FileCall::kNonblocking;
  for (const Rule rule : {CheckNumbers(step), CheckCalls(step), CheckSelfContained(step, has_request)}) {
    if (!rule.empty()) return rule;
  }
  return "";
}

}  // namespace mpifuzz
