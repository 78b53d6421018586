#include "src/emit/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mpifuzz {
namespace {

// A longer list would bury its call, and a very long one would overflow the stack.
constexpr size_t kMaxInlineItems = 24;

}  // namespace

std::string_view CName(CType type) {
  static constexpr std::array<std::string_view, kCTypeCount> kNames = {
      "int", "MPI_Aint", "MPI_Count", "MPI_Datatype", "MPI_Request", "MPI_Status"};
  return kNames[static_cast<int>(type)];
}

std::string Names::Fresh(const std::string& stem) {
  const int use = ++uses_[stem];
  return use == 1 ? stem : fmt::format("{}_{}", stem, use);
}

const std::string& Names::OfVariable(int32_t index) {
  if (variables_[index].empty()) variables_[index] = Fresh(plan_.variables[index].name);
  return variables_[index];
}

const std::string& Names::OfBuffer(int32_t index) {
  static constexpr std::array kStems = {"source", "target", "packed"};
  if (buffers_[index].empty()) buffers_[index] = Fresh(kStems[plan_.buffers[index].role]);
  return buffers_[index];
}

std::string Names::Element(const Operand& operand) {
  const std::string& name = OfVariable(operand.ref);
  if (plan_.variables[operand.ref].length == 0) return name;
  return operand.value == kLoopIndex ? name + "[i]" : fmt::format("{}[{}]", name, operand.value);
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
      return OfVariable(operand.ref) + ".MPI_SOURCE";
    case Operand::kTag:
      return OfVariable(operand.ref) + ".MPI_TAG";
    case Operand::kList: {
      std::vector<std::string> items;
      for (const Operand& item : plan_.ItemsOf(operand)) items.push_back(Spell(item));
      const bool constant = std::ranges::all_of(
          plan_.ItemsOf(operand), [](const Operand& item) { return item.kind <= Operand::kLeaf; });
      if (constant && items.size() > kMaxInlineItems) {
        std::string name = Fresh("list");
        tables_.push_back(fmt::format("static const {} {}[] = {{{}}};", CName(operand.list_type), name,
                                      fmt::join(items, ", ")));
        return name;
      }
      return fmt::format("({}[]){{{}}}", CName(operand.list_type), fmt::join(items, ", "));
    }
    case Operand::kBuffer: {
      const int64_t origin = plan_.buffers[operand.ref].origin;
      return origin == 0 ? OfBuffer(operand.ref) : fmt::format("{} + {}", OfBuffer(operand.ref), origin);
    }
    case Operand::kMultiple:
      return operand.value == 1 ? "i + 1" : fmt::format("(i + 1) * {}", operand.value);
    case Operand::kExternal32:
      return "\"external32\"";
    case Operand::kNull:
      break;
  }
  return "NULL";
}

}  // namespace mpifuzz
