#include "src/emit/names.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpifuzz {
namespace {

// A longer list would bury its call, and a very long one would overflow the stack.
constexpr size_t kMaxInlineItems = 24;

constexpr std::string_view kFileOf = R"(/* All ranks must see the same file under this name. */
static const char *@(int maker) {{
  static char path[4096];
  const char *stem = getenv("{}");
  snprintf(path, sizeof path, "%s-%d", stem ? stem : "mpi-io-repro", maker);
  return path;
}})";

}  // namespace

Declarations::Variable& Names::Add(const std::string& stem, const std::string& type, Scope scope,
                                   int64_t length) {
  const int ordinal = in_scope_[{stem, type, scope.thread, scope.epoch}]++;
  Declarations::Variable& variable = declarations_.Declare(
      {stem, type, length > 0, scope.epoch == Scope::kWholeCase, scope.thread, ordinal});
  variable.length = std::max(variable.length, length);
  return variable;
}

const std::string& Names::OfVariable(int32_t index) {
  if (!variables_[index].empty()) return variables_[index];
  const Variable& variable = plan_.variables[index];
  Declarations::Variable& declared =
      Add(variable.name, std::string(CName(variable.type)), variable.scope, variable.length);
  declared.poisoned |= variable.type == CType::kStatus
                           ? poisons_statuses_ && variable.name != std::string_view("statuses")
                           : variable.length > 0 && !plan_.is_program;
  return variables_[index] = declared.name;
}

const std::string& Names::OfBuffer(int32_t index) {
  static constexpr std::array kStems = {"source", "target", "packed", "buffer", "attached", "contents"};
  const Buffer& buffer = plan_.buffers[index];
  if (buffer.reuses != Buffer::kNone) return OfBuffer(buffer.reuses);
  if (buffers_[index].empty())
    buffers_[index] = Add(kStems[buffer.role], "unsigned char *", buffer.scope).name;
  return buffers_[index];
}

std::string Names::IndexOf(int64_t index) {
  return index >= 0 ? std::to_string(index) : index == kLoopIndex ? "i" : OfVariable(VariableOfIndex(index));
}

std::string Names::Element(const Operand& operand) {
  const std::string& name = OfVariable(operand.ref);
  return plan_.variables[operand.ref].length == 0 ? name
                                                  : fmt::format("{}[{}]", name, IndexOf(operand.value));
}

std::string Names::List(const Operand& list) {
  std::vector<std::string> items;
  for (const Operand& item : plan_.ItemsOf(list)) items.push_back(Spell(item));
  const bool constant = std::ranges::all_of(plan_.ItemsOf(list),
                                            [](const Operand& item) { return item.kind <= Operand::kLeaf; });
  if (constant && items.size() > kMaxInlineItems) {
    return declarations_.Define(
        "list", fmt::format("static const {} @[] = {{{}}};", CName(list.list_type), fmt::join(items, ", ")));
  }
  return fmt::format("({}[]){{{}}}", CName(list.list_type), fmt::join(items, ", "));
}

std::string Names::UserFunction(TypeId type, bool ordered) {
  Lines runs;
  for (const Run& run : plan_.types->RunsOf(type))
    runs.push_back(fmt::format("{{{}, {}}}", run.offset_bytes, run.offset_bytes + run.bytes));
  if (runs.empty()) runs = {"{0, 0}"};
  return declarations_.Define(
      "combine",
      fmt::format("static void @(void *in, void *inout, int *count, MPI_Datatype *type) {{\n"
                  "  static const long entries[][2] = {{{}}}; /* From byte, to byte. */\n"
                  "  unsigned char *a = in, *b = inout;\n"
                  "  for (long at = 0, left = *count; left > 0; at += {}, left--)\n"
                  "    for (int e = 0; e < {}; e++)\n"
                  "      for (long i = at + entries[e][0]; i < at + entries[e][1]; i++) b[i] = {};\n"
                  "  (void)type;\n"
                  "}}",
                  fmt::join(runs, ", "), plan_.types->ShapeOf(type).Extent(), runs.size(),
                  UserBytesInC(ordered)));
}

std::string Names::Spell(const Operand& operand) {
  switch (operand.kind) {
    case Operand::kNumber:
      return std::to_string(operand.value);
    case Operand::kConstant:
      return std::string(MpiNameOf(static_cast<Constant>(operand.ref)));
    case Operand::kLeaf:
      return std::string(LeafOf(TypeId{operand.ref}).name);
    case Operand::kValue:
      return Element(operand);
    case Operand::kAddress:
      return "&" + Element(operand);
    case Operand::kWholeArray:
      return OfVariable(operand.ref);
    case Operand::kSource:
      return Element(operand) + ".MPI_SOURCE";
    case Operand::kTag:
      return Element(operand) + ".MPI_TAG";
    case Operand::kList:
      return List(operand);
    case Operand::kBuffer: {
      // A "+ 0" keeps the statements alike for folding, and is dropped afterwards.
      const int64_t origin = plan_.buffers[operand.ref].origin;
      if (operand.value >= 0) return fmt::format("{} + {}", OfBuffer(operand.ref), origin + operand.value);
      return fmt::format("{} + {} + {}", OfBuffer(operand.ref), origin, IndexOf(operand.value));
    }
    case Operand::kMultiple:
      return operand.value == 1 ? "i + 1" : fmt::format("(i + 1) * {}", operand.value);
    case Operand::kText:
      return fmt::format("\"{}\"", plan_.texts[operand.ref]);
    case Operand::kDecimal:
      return fmt::format("\"{}\"", operand.value);
    case Operand::kPath:
      return fmt::format("{}({})", declarations_.Define("file_of", fmt::format(kFileOf, kFileStemVariable)),
                         operand.value);
    case Operand::kFlags:
      return fmt::format("{} | {}", MpiNameOf(static_cast<Constant>(operand.ref)),
                         MpiNameOf(static_cast<Constant>(operand.value)));
    case Operand::kUserFunction:
      return UserFunction(TypeId{operand.ref}, operand.value != 0);
    case Operand::kZeroType:
      return "(MPI_Datatype)0";
    case Operand::kNull:
      break;
  }
  return "NULL";
}

}  // namespace mpifuzz
