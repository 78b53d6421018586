#include "src/case/program_rules.h"

#include <climits>
#include <map>
#include <set>
#include <utility>

#include "src/case/collectives.h"
#include "src/case/file_rules.h"
#include "src/case/one_sided_rules.h"
#include "src/case/operation_rules.h"
#include "src/case/workload.h"
#include "src/model/entries.h"

namespace mpifuzz {
namespace {

using Rule = std::string_view;
constexpr size_t kMaxLayouts = 128;
constexpr int64_t kMaxStepsWithOvertaking = 256;

Signature SignatureOf(const TypeTable& types, const Piece& piece) {
  Signature signature;
  const Shape& shape = types.ShapeOf(piece.type);
  // Runs are limited to 2 GiB, and dense pieces are not.
  if (piece.count > 0 && IsDense(types, piece.type))
    return {{types.RunsOf(piece.type)[0].Listed(), piece.count * shape.bytes}};
  AppendSignature(types, piece.type, piece.count, signature);
  return signature;
}

Rule CheckPieces(const TypeTable& types, const Operation& step, const std::vector<Piece>* filetypes) {
  for (const std::vector<Piece>* layouts : {&step.from, &step.into}) {
    if (layouts->empty() || layouts->size() > kMaxLayouts)
      return "from= and into= each need 1 to 128 layouts";
    for (const Piece& piece : *layouts) {
      if (piece.count < 0) return "a count must be 0 or more (MPI 4.1, 3.2.2)";
      if (piece.storage != Storage::kHeap)
        return "only pack, send and external32 use the stack or static objects";
      if (piece.shift_bytes < 0 || piece.shift_bytes > 15) return "a shift is between 0 and 15 bytes";
      if (layouts != filetypes && !types.ShapeOf(piece.type).bounds_agreed)
        return "libraries differ on the extent of this type; wrap it in resized";
      if (types.ShapeOf(piece.type).bytes > kMaxLayoutBytes)
        return "a type that is moved is limited to 64 MiB";
    }
  }
  return "";
}

// `simple` if each byte that arrives is a plain copy of one that was sent.
Rule CheckSize(const TypeTable& types, const Operation& step, const Workload& load, bool simple) {
  if (load.memory_bytes > kMaxProgramBytes) return "the buffers of all ranks together are limited to 16 GiB";
  if (load.largest_buffer <= kMaxLayoutBytes) return "";
  const auto dense = [&](const Piece& piece) { return IsDense(types, piece.type); };
  return simple && std::ranges::all_of(step.from, dense) && std::ranges::all_of(step.into, dense)
             ? ""
             : "a buffer of more than 64 MiB needs types without gaps, and no reduction, wildcard source, "
               "buffering or replacing";
}

// For a buffer that holds each of the layouts `units` times.
Rule CheckLayouts(const TypeTable& types, const Operation& step, const std::vector<Piece>& layouts,
                  int64_t units, bool may_overlap) {
  for (const Piece& piece : layouts) {
    const bool wide = step.large && !step.from_bottom && !step.into_bottom;
    if (piece.count > (wide ? kMaxProgramBytes : INT_MAX) / units)
      return "a count must fit an int, unless large=yes (MPI 4.1, 3.2.2)";
    const bool disjoint = !may_overlap || types.ShapeOf(piece.type).needs_valid_values;
    if (disjoint && !IsDense(types, piece.type) && Overlaps(types, piece.type, piece.count * units)) {
      return "the entries of a buffer that is written, or used in a collective, must not overlap (MPI 4.1, "
             "5.1.11)";
    }
  }
  return "";
}

Rule CheckSignatures(const TypeTable& types, const Operation& step, bool exact) {
  const Signature sent = SignatureOf(types, step.from[0]);
  for (const Piece& piece : step.from) {
    if (SignatureOf(types, piece) != sent) return "all layouts in from= must have one signature";
  }
  for (const Piece& piece : step.into) {
    const Signature received = SignatureOf(types, piece);
    if (exact && received != sent)
      return "here the signatures sent and received must be equal (MPI 4.1, 4.2.1, 6.1 and 7.4.4)";
    if (!IsPrefix(sent, received))
      return "the signature sent must be a prefix of the receive's (MPI 4.1, 3.3.1)";
  }
  return "";
}

Rule CheckData(const TypeTable& types, const Messages& step, const Groups& groups, const Workload& load) {
  const bool simple = !step.any_source && !step.Replaces() && step.mode != SendMode::kBuffered;
  Rule rule = CheckSize(types, step, load, simple);
  if (rule.empty()) rule = CheckLayouts(types, step, step.from, 1, true);
  if (rule.empty()) rule = CheckLayouts(types, step, step.into, 1, false);
  if (!rule.empty()) return rule;
  const auto divides = [](int64_t partitions, const std::vector<Piece>& layouts) {
    return std::ranges::all_of(layouts, [=](const Piece& piece) { return piece.count % partitions == 0; });
  };
  if (!divides(step.partitions, step.from) || !divides(step.into_partitions, step.into)) {
    return "the number of partitions must divide the count (MPI 4.1, 4.2.1)";
  }
  return CheckSignatures(types, step,
                         step.Replaces() || step.Partitioned() || groups.Promises(Hint::kExactLength));
}

Rule CheckData(const TypeTable& types, const Collective& step, const Groups& groups, const Workload& load) {
  const GatheringInfo info = InfoOf(step.verb);
  const auto units = [&](Blocks blocks) {
    return MostUnits(step, groups, blocks == Blocks::kTyped ? Blocks::kOne : blocks);
  };
  Rule rule = CheckSize(types, step, load, !info.reduces && !step.in_place && info.sent != Blocks::kTyped);
  if (rule.empty()) rule = CheckLayouts(types, step, step.from, units(info.sent), false);
  if (rule.empty()) rule = CheckLayouts(types, step, step.into, units(info.received), false);
  if (!rule.empty()) return rule;
  if (!info.reduces) return CheckSignatures(types, step, true);
  if (step.from.size() != 1 || step.from != step.into)
    return "a reduction has one count and type on all ranks (MPI 4.1, 6.9.1)";
  const Piece& piece = step.from[0];
  // The function that combines them takes no care of either.
  if (IsUserDefined(step.op))
    return types.ShapeOf(piece.type).needs_valid_values ? "user operations take no booleans or long doubles"
                                                        : "";
  if (piece.shift_bytes != 0) return "the operands of a predefined operation must be aligned";
  return Takes(step.op, piece.type) ? "" : "this operation does not take this type (MPI 4.1, 6.9.2)";
}

Rule CheckData(const TypeTable& types, const OneSided& step, const Groups& /*groups*/, const Workload& load) {
  Rule rule = CheckSize(types, step, load, false);
  if (rule.empty()) rule = CheckLayouts(types, step, step.from, 1, false);
  if (rule.empty()) rule = CheckLayouts(types, step, step.into, 1, false);
  if (rule.empty()) rule = CheckSignatures(types, step, true);
  return rule.empty() ? BrokenAccumulateRule(types, step) : rule;
}

Rule CheckData(const TypeTable& types, const FileAccess& step, const Groups& groups, const Workload& load) {
  Rule rule = CheckSize(types, step, load, false);
  if (rule.empty()) rule = CheckLayouts(types, step, step.InMemory(), 1, !step.Reads());
  return rule.empty() ? BrokenViewRule(types, step, groups) : rule;
}

// Follows the steps in order. Nothing is pending at a mark, so what holds once holds in every repeat.
class Checker {
 public:
  explicit Checker(const Case& c) : case_(c), repetitions_(RepetitionsOf(c)) {}

  std::optional<BrokenRule> Run() {
    for (at_ = 0; at_ < case_.steps.size(); ++at_) {
      const Step& step = case_.steps[at_];
      if (std::holds_alternative<Marker>(step) && first_pending_) break;
      Rule rule = std::visit([&](const auto& kind) { return Check(kind); }, step);
      steps_ += std::clamp<int64_t>(repetitions_[at_], 1, kMaxProgramSteps + 1);
      if (rule.empty()) rule = CheckTotals();
      if (!rule.empty()) return BrokenRule{at_, std::string(rule), of_data_};
    }
    if (!first_pending_) return std::nullopt;
    return BrokenRule{
        *first_pending_,
        "this step's requests are left pending: every request must be completed or freed "
        "before its buffer goes away and before MPI_Finalize (MPI 4.1, 3.7.3 and 11.2.2); add `complete`"};
  }

 private:
  Rule CheckTotals() const {
    if (steps_ > kMaxProgramSteps) return "a program is limited to 16000 steps, with repeats written out";
    if (overtaking_ && steps_ > kMaxStepsWithOvertaking)
      return "with allow_overtaking, a program is limited to 256 steps";
    if (calls_ > kMaxProgramCalls)
      return "a program is limited to about 4 million calls on all ranks together";
    return lasting_bytes_ + pending_bytes_ > kMaxProgramBytes
               ? "the buffers of all ranks together are limited to 16 GiB"
               : "";
  }

  // A step of the datatype kind.
  Rule Check(const auto& /*step*/) const {
    return threads_ > 0 ? "a thread runs only messages, collectives and complete" : "";
  }

  template <OperationKind Kind>
  Rule Check(const Kind& step) {
    const Groups groups = GroupsOf(step.comm, case_.ranks);
    if (!groups.broken_rule.empty()) return groups.broken_rule;
    if (const Rule rule = BrokenOptionRule(step, groups); !rule.empty()) return rule;
    if (const Rule rule = CheckSharing(step); !rule.empty()) return rule;
    overtaking_ |= groups.Promises(Hint::kAllowOvertaking);
    if (const Rule rule = MovesData(step) ? CheckPieces(case_.types, step, FiletypesOf(step)) : "";
        !rule.empty())
      return rule;
    const Workload load = WorkloadOf(case_.types, step, groups);
    calls_ += load.calls * static_cast<double>(repetitions_[at_]);
    for (const int64_t number : {step.from_buffer, step.into_buffer}) {
      double& most = numbered_bytes_[number];
      if (number != 0 && load.memory_bytes > most)
        lasting_bytes_ += load.memory_bytes - std::exchange(most, load.memory_bytes);
    }
    if (step.pending && !first_pending_) first_pending_ = at_;
    if (first_pending_ || threads_ > 0) pending_bytes_ += load.memory_bytes;
    if (const Rule rule = CheckOwn(step); !rule.empty()) return rule;
    const Rule rule = MovesData(step) ? CheckData(case_.types, step, groups, load) : "";
    of_data_ = !rule.empty();
    return rule;
  }

  static const std::vector<Piece>* FiletypesOf(const Operation& /*step*/) { return nullptr; }
  static const std::vector<Piece>* FiletypesOf(const FileAccess& step) { return &step.Filetypes(); }

  static bool MovesData(const Operation& /*step*/) { return true; }
  static bool MovesData(const Collective& step) { return step.verb != Gathering::kBarrier; }

  Rule CheckOwn(const Messages& step) const {
    return threads_ > 0 && step.mode == SendMode::kBuffered
               ? "threads share one attached buffer, so they take no buffered sends (MPI 4.1, 3.6)"
               : "";
  }
  Rule CheckOwn(const Operation& /*step*/) const {
    return threads_ > 0 || first_pending_
               ? "a step on a window or a file runs in no thread, and with nothing pending"
               : "";
  }
  Rule CheckOwn(const Collective& step) {
    return IsUserDefined(step.op) && ++user_operations_ > kMaxUserOperations
               ? "a case is limited to 32 steps with user operations"
               : "";
  }

  Rule CheckSharing(const Operation& step) {
    const bool predefined =
        !step.comm.empty() && (step.comm[0].verb == Making::kSelf || step.comm[0].verb == Making::kSplitType);
    if (threads_ > 0 && (step.free_types || predefined || step.from_buffer != 0 || step.into_buffer != 0)) {
      return "a thread takes no free_types, numbered buffer, comm_self or comm_split_type";
    }
    for (const int64_t buffer : {step.from_buffer, step.into_buffer}) {
      if (busy_.contains(buffer)) {
        return "this buffer is still busy: it must not be used again until the pending operation on it is "
               "complete (MPI 4.1, 3.7.2)";
      }
      if (buffer != 0 && step.pending) busy_.insert(buffer);
    }
    return "";
  }

  Rule Check(const Complete& step) {
    first_pending_.reset();
    busy_.clear();
    if (threads_ == 0) pending_bytes_ = 0;
    if (step.completion.ignore_status) return "complete takes no ignore_status";
    calls_ += static_cast<double>(case_.ranks) * static_cast<double>(repetitions_[at_]) *
              (static_cast<double>(step.completion.nulls) + static_cast<double>(step.completion.inactive));
    return BrokenOptionRule(step.completion);
  }

  Rule Check(const Marker& step) {
    const bool last = at_ + 1 == case_.steps.size();
    if (step.verb == Mark::kRepeat)
      return step.times < 1 || step.times > kMaxProgramSteps ? "times must be between 1 and 16000" : "";
    if (case_.runs > 1 && (step.verb == Mark::kSoak || step.verb == Mark::kFinalize))
      return "a case with runs takes no soak or finalize";
    if (step.verb == Mark::kSoak) {
      if (step.times < kMinSoakRuns || step.times > 1'000'000)
        return "soak needs times= between 50 and 1000000";
      return !last || threads_ > 0 ? "soak must be the last step, in a case without threads" : "";
    }
    if (step.times != 1) return "only repeat and soak take times";
    if (step.verb == Mark::kThread) return ++threads_ > kMaxThreads ? "a case is limited to 16 threads" : "";
    if (step.verb == Mark::kInit) return at_ != 0 ? "init must be the first step" : "";
    return last ? "" : "no call may follow MPI_Finalize (MPI 4.1, 11.2.2)";
  }

  const Case& case_;
  const std::vector<int64_t> repetitions_;
  size_t at_ = 0;
  std::optional<size_t> first_pending_;
  std::set<int64_t> busy_;
  std::map<int64_t, double> numbered_bytes_;
  int64_t steps_ = 0;
  double calls_ = 0, pending_bytes_ = 0, lasting_bytes_ = 0;
  int threads_ = 0, user_operations_ = 0;
  bool overtaking_ = false, of_data_ = false;
};

}  // namespace

bool IsDense(const TypeTable& types, TypeId type) {
  const Shape& shape = types.ShapeOf(type);
  return shape.bytes > 0 && shape.bytes == shape.Extent() && !shape.needs_valid_values &&
         types.RunsOf(type).size() == 1;
}

std::optional<BrokenRule> BrokenProgramRule(const Case& c) {
  return IsProgram(c) ? Checker(c).Run() : std::nullopt;
}

}  // namespace mpifuzz
