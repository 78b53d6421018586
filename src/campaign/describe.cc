#include "src/campaign/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "src/case/print.h"
#include "src/emit/names.h"
#include "src/plan/images.h"
#include "src/plan/planner.h"
#include "src/report/layout.h"
#include "src/wire/confine_protocol.h"

namespace mpifuzz {
namespace {

struct Wording {
  std::string_view fault, rule;
};

constexpr std::array<Wording, static_cast<int>(Subject::kLeak) + 1> kBySubject = {{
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
    {"leaves its handle set",
     "Freeing an object, or receiving a matched message, sets its handle to the null one (MPI 4.1, 2.5.1 and "
     "3.8.3)."},
    {"gives a wrong count",
     "The count is the number of whole items received, or MPI_UNDEFINED if the last is partial (MPI 4.1, "
     "5.1.11)."},
    {"gives a wrong number of elements",
     "The answer is the number of basic elements received (MPI 4.1, 5.1.11)."},
    {"gives a wrong status",
     "The status holds the source, the tag and the length of the message (MPI 4.1, 3.2.5); from "
     "MPI_PROC_NULL these are MPI_PROC_NULL, MPI_ANY_TAG and 0 (3.10)."},
    {"gives a wrong position",
     "Packing advances the position by at most the pack size, and unpacking by as much as packing did (MPI "
     "4.1, 5.2); in external32, by the sizes of section 14.5.2."},
    {"gives too small a size",
     "The pack size is an upper bound on the packed bytes (MPI 4.1, 5.2); external32 sizes are those of "
     "section 14.5.2."},
    {"gives wrong data",
     "Entries move in type-map order, and no other byte changes (MPI 4.1, 5.1.11 and 5.2)."},
    {"changes its input", "A call leaves its input buffer unchanged (MPI 4.1, 2.3)."},
    {"gives a status that is not empty",
     "A null or inactive request gives MPI_ANY_SOURCE, MPI_ANY_TAG and a count of 0 (MPI 4.1, 3.7.3)."},
    {"is wrong about cancelling",
     "A receive that no send can match is cancelled, and a request that nobody cancelled is not (MPI 4.1, "
     "3.7.3 and 3.8.4)."},
    {"gives an index or a count out of range",
     "The call names active requests of the array that have completed (MPI 4.1, 3.7.5)."},
    {"is wrong about which requests completed",
     "Each active request is reported once. With none active, the flag is true and the index or count "
     "MPI_UNDEFINED (MPI 4.1, 3.7.3, 3.7.5 and 4.2.2)."},
    {"leaves a wrong handle",
     "Completion sets a request to MPI_REQUEST_NULL unless it is persistent, and nothing else changes it "
     "(MPI 4.1, 3.7.3 to 3.7.6); only MPI_PROC_NULL gives MPI_MESSAGE_NO_PROC (3.8.2)."},
    {"reports completion too early",
     "A receive cannot complete before its send starts, a synchronous send before its receive does (MPI 4.1, "
     "3.4), or a partition arrive before it is ready (4.2.2)."},
    {"gives a wrong communicator",
     "The arguments decide the members of a new communicator and their order (MPI 4.1, 7.4.2, 7.6.2 and "
     "8.5)."},
    {"gives a wrong topology",
     "A grid is row-major, and a graph has the edges that it was given (MPI 4.1, 8.5.5 and 8.5.6)."},
    {"gives back another buffer",
     "Detaching gives the address and the size that were attached (MPI 4.1, 3.6)."},
    {"gives a wrong size or unit",
     "A member's part of a shared window has the size and the unit that it asked for (MPI 4.1, 12.2.3)."},
    {"gives a wrong count",
     "The status holds the amount of data accessed, which is less than was asked only where a read meets the "
     "end of the file (MPI 4.1, 14.4.1)."},
    {"gives a wrong answer",
     "Offsets count the etypes of the view, and each access moves its pointer past those that it asked for "
     "(MPI 4.1, 14.1.1, 14.3 and 14.4)."},
    {"gives a wrong file size",
     "A file ends after its highest byte, whether it had that before or a write gave it (MPI 4.1, 14.6.11)."},
    {"leaks memory",
     "Completing a request or freeing an object deallocates it (MPI 4.1, 2.5.1 and 3.7.3), so a loop that "
     "frees all that it makes can run for ever."},
}};

std::string_view RuleOfData(const Traits& step) {
  if (step[Bit(Trait::kExternal32)])
    return "Entries move in type-map order, and external32 is big-endian IEEE with fixed sizes (MPI 4.1, 5.3 "
           "and 14.5.2).";
  if (step[Bit(Trait::kCollective)]) {
    return "Each block goes where the counts, displacements and types say, a reduction combines the inputs "
           "in rank order, and no other byte changes (MPI 4.1, 6.4 to 6.11 and 8.6).";
  }
  if (step[Bit(Trait::kOneSided)]) {
    return "Once its epoch has ended, a one-sided call has moved or combined the entries of its types, and "
           "no other byte has changed (MPI 4.1, 12.3 and 12.7).";
  }
  if (step[Bit(Trait::kFile)]) {
    return "Data moves between the entries in memory and those of the view, from the offset on, and no other "
           "byte of either changes (MPI 4.1, 14.3 and 14.4.1).";
  }
  if (step[Bit(Trait::kMessages)]) {
    return "A receive gets what the send buffer held when the matching send started, messages do not "
           "overtake, and no other byte changes (MPI 4.1, 3.2.4, 3.5 and 3.9).";
  }
  return kBySubject[static_cast<int>(Subject::kData)].rule;
}

// The options of a program, as its case spells them.
std::vector<std::string> OptionsAmong(const Traits& needed) {
  std::vector<std::string> options = TraitNames(needed & TraitsOfSort(Sort::kOption));
  std::erase(options, "soak");
  std::ranges::sort(options, {},
                    [](const std::string& name) { return std::pair(name.starts_with("after:"), name); });
  return options;
}

std::string Circumstances(const FailedCase& failed, const Traits& needed) {
  constexpr size_t kMostOptions = 4;
  if (failed.c.steps.empty()) return "";
  const TypeTable& types = failed.c.types;
  const std::optional<TypeId> deepest = DeepestTypeOf(types, failed.c.steps[failed.diagnosis.step]);
  const Traits essential = needed & TraitsOfSort(Sort::kCondition);
  std::vector<std::string_view> conditions = ConditionPhrases(essential.any() ? essential : needed);
  conditions.resize(std::min<size_t>(conditions.size(), 2));
  std::vector<std::string> options = OptionsAmong(needed);
  options.resize(std::min(options.size(), kMostOptions));
  const bool names_type = deepest && (options.empty() || *deepest != TypeId::kCHAR);
  return fmt::format("{}{}{}{}", names_type ? " for " + TreeOf(types, *deepest) : "",
                     conditions.empty() ? "" : " with ", fmt::join(conditions, " and "),
                     options.empty() ? "" : fmt::format(" ({})", fmt::join(options, ", ")));
}

std::string SetupPhrase(const Setup& setup) {
  constexpr size_t kMostSettings = 2;
  std::string phrase = setup.route.empty() ? "" : " over " + setup.route;
  if (setup.settings.size() > kMostSettings)
    return phrase + fmt::format(" under {} settings", setup.settings.size());
  for (const Setting& setting : setup.settings)
    phrase += fmt::format(" {} {}={}", &setting == setup.settings.data() ? "under" : "and", setting.Name(),
                          setting.Value());
  return phrase;
}

std::string NameOfElement(const Element& element) {
  return fmt::format("element {} ({}) of item {}", element.number, element.leaf, element.item);
}

std::string PlaceOfByte(const Picture& picture, int64_t offset) {
  const Element* before = nullptr;
  for (const Element& element : picture.elements) {
    if (element.offset <= offset && offset < element.end())
      return fmt::format(" It is byte {} of {}.", offset - element.offset, NameOfElement(element));
    if (element.end() <= offset && (before == nullptr || element.end() > before->end())) before = &element;
  }
  if (before != nullptr)
    return fmt::format(" It belongs to no element, and lies after {}.", NameOfElement(*before));
  return picture.outline.empty() ? "" : " It belongs to no element.";
}

std::string ObservedBytes(const Picture& picture, const Failure& failure) {
  const auto spelled = [](int64_t byte) {
    return fmt::format("{:#04x}{}", byte, byte == kBufferPoison ? " (the filler of gaps)" : "");
  };
  if (failure.in_guard)
    return fmt::format("{}: byte {}, which is outside it, was set to {:#04x}.", picture.caption,
                       failure.offset, failure.got);
  return fmt::format("{}: byte {} is {}, expected {}.{}", picture.caption, failure.offset,
                     spelled(failure.got), spelled(failure.wanted), PlaceOfByte(picture, failure.offset));
}

std::string ObservedAnswer(const Plan& plan, const Op& op, const Failure& failure) {
  if (op.kind == Op::kExpectSteady)
    return fmt::format("Each run of the loop takes {} more bytes of heap, expected none.", failure.got);
  Declarations declarations;
  Names names(plan, declarations);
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
  const CType type = plan.variables[plan.OperandsOf(op)[0].ref].type;
  const std::string got =
      type <= CType::kOffset || type == CType::kStatus ? std::to_string(failure.got) : "wrong";
  return fmt::format("{} is {}, expected {}{}.", name, got,
                     op.kind == Op::kExpectOther ? "anything but " : "", expected);
}

// A minimal case makes a communicator only if it needs one, so the last of those comes before what uses it.
Call MainCallOf(const Plan& plan) {
  std::optional<Call> main;
  for (const Op& op : plan.ops) {
    if (op.kind != Op::kCall || !Communicates(op.call.function) || op.call.function == Function::kComm_free)
      continue;
    const auto is_new_communicator = [&](const Operand& operand) {
      return operand.kind == Operand::kAddress && plan.variables[operand.ref].type == CType::kComm;
    };
    if (!main || std::ranges::any_of(plan.OperandsOf(op), is_new_communicator)) main = op.call;
  }
  return main.value_or(plan.ops[0].call);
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
  const Plan& plan = planner.Lower(failed.c, failure.rank);
  const bool in_call = failed.diagnosis.symptom.area != Area::kBetweenCalls;
  const std::string who = in_call ? NameOf(plan.ops[failure.op].call) : "The process",
                    where = Circumstances(failed, needed) + SetupPhrase(failed.c.setup) +
                            (failed.c.runs > 1 ? " when run repeatedly" : "");
  const std::string valid = "The call is valid, so it must return MPI_SUCCESS (MPI 4.1, 2.8).";
  if (failure.kind == Failure::kHang)
    return {"hang", who + " hangs" + where, who + " made no progress while it had the processor.",
            "Once both sides have started, an operation completes, whatever is buffered (MPI 4.1, 2.9, 3.5 "
            "and 3.7.4)."};
  if (Failure::IsReport(failure.kind)) {
    const std::string fault = failure.error_text.data();
    const bool undefined = fault.starts_with("has undefined");
    return {undefined ? "undefined-behavior" : "memory-error", fmt::format("{} {}{}", who, fault, where),
            fmt::format("A sanitizer reports that {} {}.", in_call ? who : "the process", fault),
            undefined
                ? "The program is valid, and C leaves the library's behaviour undefined (C11, 3.4.3)."
                : "The program is valid, and a call may touch only its own memory and what its arguments "
                  "describe (MPI 4.1, 2.3 and 5.1.11)."};
  }
  if (failure.kind == Failure::kError) {
    std::string text = failure.error_text.data();
    std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, ' ');
    return {"error", who + " returns an error" + where,
            fmt::format("{} returned \"{}\", expected MPI_SUCCESS.", who, text), valid};
  }
  if (failure.signal == kOutOfMemorySignal)
    return {"crash", who + " exhausts memory" + where,
            who + " took more than a gigabyte for a small case, and was stopped.", valid};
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
  if (op.subject == Subject::kLeak) {
    return {"leak", fmt::format("A loop with {} leaks memory{}", NameOf(MainCallOf(plan)), where),
            ObservedAnswer(plan, op, failure), std::string(wording.rule)};
  }
  const bool of_bytes = op.kind == Op::kVerify;
  const std::string on_rank = plan.is_program && plan.ranks > 1 ? fmt::format("Rank {}: ", failure.rank) : "";
  const Picture picture = of_bytes ? PictureOfWrongBytes(plan, failure) : Picture();
  // Packed bytes are opaque, so either call may be at fault.
  const bool round_trip = op.subject == Subject::kData && op.call.function == Function::kUnpack;
  return {of_bytes ? "wrong-data" : "wrong-answer",
          fmt::format("{}{} {}{}", round_trip ? "MPI_Pack or " : "", who,
                      failure.in_guard ? "writes outside a buffer" : wording.fault, where),
          on_rank + (of_bytes ? ObservedBytes(picture, failure) : ObservedAnswer(plan, op, failure)),
          std::string(op.subject == Subject::kData ? RuleOfData(failed.diagnosis.traits) : wording.rule),
          picture};
}

}  // namespace mpifuzz
