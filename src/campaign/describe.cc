#include "src/campaign/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "src/emit/names.h"
#include "src/plan/images.h"
#include "src/plan/planner.h"

namespace mpifuzz {
namespace {

struct Wording {
  std::string_view fault, rule;
};

constexpr std::array<Wording, 14> kBySubject = {{
    {"gives a wrong size", "The size of a type is the sum of the sizes of its entries (MPI 4.1, 5.1.5)."},
    {"gives wrong bounds",
     "The lower bound and the extent follow from the type map and its markers (MPI 4.1, 5.1.6 and 5.1.7)."},
    {"gives an unusual extent",
     "Libraries read the standard differently here (MPI 4.1, 5.1.6); this answer fits none of the known "
     "readings."},
    {"gives wrong true bounds",
     "The true bounds span the entries, with no markers and no padding (MPI 4.1, 5.1.8)."},
    {"gives a wrong envelope",
     "The envelope names the constructor that was called and counts its arguments (MPI 4.1, 5.1.13)."},
    {"gives wrong contents",
     "The contents are the arguments that the constructor was given (MPI 4.1, 5.1.13)."},
    {"leaves its handle set", "Freeing a type sets the handle to MPI_DATATYPE_NULL (MPI 4.1, 5.1.9)."},
    {"gives a wrong count",
     "The count is the number of whole items received, or MPI_UNDEFINED if the last is partial (MPI 4.1, "
     "5.1.11)."},
    {"gives a wrong number of elements",
     "The answer is the number of basic elements received (MPI 4.1, 5.1.11)."},
    {"gives a wrong status", "The status holds the source and the tag of the message (MPI 4.1, 3.2.5)."},
    {"gives a wrong position",
     "Packing advances the position by at most the pack size, and unpacking by as much as packing did (MPI "
     "4.1, 5.2); in external32, by the sizes of section 14.5.2."},
    {"gives too small a size",
     "The pack size is an upper bound on the packed bytes (MPI 4.1, 5.2); external32 sizes are those of "
     "section 14.5.2."},
    {"gives wrong data",
     "Entries move in type-map order, and no other byte changes (MPI 4.1, 5.1.11 and 5.2); external32 is "
     "big-endian IEEE with fixed sizes (14.5.2)."},
    {"changes its input", "A call leaves its input buffer unchanged (MPI 4.1, 2.3)."},
}};

std::string TreeOf(const TypeTable& types, TypeId id, int levels) {
  if (IsLeaf(id)) return std::string(LeafOf(id).name);
  if (levels == 0) return "...";
  const Node& node = types.NodeOf(id);
  std::vector<std::string> children;
  for (const TypeId child : node.children) {
    const std::string tree = children.size() < 3 ? TreeOf(types, child, levels - 1) : "...";
    if (std::ranges::find(children, tree) == children.end()) children.push_back(tree);
    if (children.size() > 3) break;
  }
  return fmt::format("{}({})", InfoOf(node.constructor).name, fmt::join(children, ", "));
}

std::string Circumstances(const FailedCase& failed, const Traits& needed) {
  if (failed.c.steps.empty()) return "";
  const TypeTable& types = failed.c.types;
  std::optional<TypeId> deepest;
  ForEachType(failed.c.steps[failed.diagnosis.step], [&](TypeId id) {
    if (!deepest || types.ShapeOf(id).depth >= types.ShapeOf(*deepest).depth) deepest = id;
  });
  const Traits essential = needed & TraitsOfSort(Sort::kCondition);
  std::vector<std::string_view> conditions = ConditionPhrases(essential.any() ? essential : needed);
  conditions.resize(std::min<size_t>(conditions.size(), 2));
  return fmt::format(" for {}{}{}", TreeOf(types, deepest.value_or(TypeId{}), 3),
                     conditions.empty() ? "" : " with ", fmt::join(conditions, " and "));
}

std::string ObservedBytes(const Plan& plan, const Op& op, const Failure& failure) {
  static constexpr std::array kRoles = {"source", "destination", "packed"};
  const Buffer& buffer = plan.buffers[plan.OperandsOf(op)[0].ref];
  if (failure.in_guard)
    return fmt::format("Byte {} of the {} buffer, which is outside it, was set to {:#04x}.", failure.offset,
                       kRoles[buffer.role], failure.got);
  const uint8_t byte = failure.wanted;
  return fmt::format("Byte {} of the {} buffer is {:#04x}{}, expected {:#04x}{}.", failure.offset,
                     kRoles[buffer.role], failure.got,
                     failure.got == kBufferPoison ? " (the filler of gaps)" : "", byte,
                     byte == kBufferPoison ? " (the filler of gaps)" : "");
}

std::string ObservedAnswer(const Plan& plan, const Op& op, const Failure& failure) {
  Names names(plan);
  std::vector<std::string> spelled;
  for (const Operand& operand : plan.OperandsOf(op)) {
    spelled.push_back(operand.kind == Operand::kMultiple
                          ? std::to_string(operand.value * (failure.iteration + 1))
                          : names.Spell(operand));
  }
  const std::string name = spelled[0];
  spelled.erase(spelled.begin());
  const bool open_ended = op.kind == Op::kExpectRange && plan.OperandsOf(op)[2].value == INT64_MAX;
  const std::string expected =
      open_ended ? "at least " + spelled[0]
                 : fmt::format("{}", fmt::join(spelled, op.kind == Op::kExpectRange ? " to " : " or "));
  return fmt::format("{} is {}, expected {}.", name, failure.got, expected);
}

std::string_view SignalName(int signal) {
  switch (signal) {
    case SIGSEGV:
      return "SIGSEGV";
    case SIGFPE:
      return "SIGFPE";
    case SIGBUS:
      return "SIGBUS";
    case SIGILL:
      return "SIGILL";
    default:
      return "SIGABRT";
  }
}

}  // namespace

Description Describe(const FailedCase& failed, const Traits& needed) {
  const Failure& failure = failed.failure;
  Planner planner;
  const Plan& plan = planner.Lower(failed.c);
  const bool in_call = failed.diagnosis.symptom.area != Area::kBetweenCalls;
  const std::string who = in_call ? NameOf(plan.ops[failure.op].call) : "The process",
                    where = Circumstances(failed, needed);
  const std::string valid = "The call is valid, so it must return MPI_SUCCESS (MPI 4.1, 2.8).";
  if (failure.kind == Failure::kHang)
    return {"hang", who + " hangs" + where, who + " made no progress while it had the processor.", valid};
  if (failure.kind == Failure::kError) {
    std::string text = failure.error_text.data();
    std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, ' ');
    return {"error", who + " returns an error" + where,
            fmt::format("{} returned \"{}\", expected MPI_SUCCESS.", who, text), valid};
  }
  if (failure.kind == Failure::kCrash) {
    if (failure.signal == 0)
      return {"crash", who + " aborts" + where, who + " ended the process instead of returning.", valid};
    return {
        "crash", fmt::format("{} crashes{}", who, where),
        fmt::format("{} got {}{}.", who, SignalName(failure.signal), in_call ? "" : " between two MPI calls"),
        valid};
  }
  const Op& op = plan.ops[failure.op];
  const Wording& wording = kBySubject[static_cast<int>(op.subject)];
  const bool of_bytes = op.kind == Op::kVerify;
  // Packed bytes are opaque, so either call may be at fault.
  const bool round_trip = op.subject == Subject::kData && op.call.function == Function::kUnpack;
  return {of_bytes ? "wrong-data" : "wrong-answer",
          fmt::format("{}{} {}{}", round_trip ? "MPI_Pack or " : "", who,
                      failure.in_guard ? "writes outside a buffer" : wording.fault, where),
          of_bytes ? ObservedBytes(plan, op, failure) : ObservedAnswer(plan, op, failure),
          std::string(wording.rule)};
}

std::string FindingId(const Symptom& symptom, const Traits& pattern) {
  static constexpr std::array kAreas = {"lifetime", "bounds", "disputed", "decode",
                                        "count",    "status", "transfer", "process"};
  static constexpr std::array kKinds = {"wrong", "error", "crash", "hang"};
  // FNV-1a: std::hash may differ between builds.
  uint32_t hash = 2166136261;
  for (const char c : fmt::format("{}", fmt::join(TraitNames(pattern), ",")))
    hash = (hash ^ static_cast<uint8_t>(c)) * 16777619;
  return fmt::format("{}-{}-{:08x}", kAreas[static_cast<int>(symptom.area)], kKinds[symptom.kind], hash);
}

}  // namespace mpifuzz
