#include "src/emit/declarations.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace mpifuzz {
namespace {

void AddNamesIn(std::string_view line, std::set<std::string, std::less<>>& names) {
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (const auto* at = line.begin(); at != line.end();) {
    const auto* const end = std::find_if_not(at, line.end(), in_name);
    names.emplace(at, end);
    at = std::find_if(end, line.end(), in_name);
  }
}

bool IsSimpleValue(std::string_view value) {
  constexpr std::string_view kAllocation = "malloc(";
  if (value.starts_with(kAllocation)) value = value.substr(0, value.size() - 1).substr(kAllocation.size());
  return !value.empty() && value.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

std::string_view CName(CType type) {
  static constexpr std::array<std::string_view, kCTypeCount> kNames = {
      "int",        "MPI_Aint", "MPI_Count", "MPI_Offset", "MPI_Datatype", "MPI_Request",
      "MPI_Status", "MPI_Comm", "MPI_Group", "MPI_Info",   "MPI_Op",       "MPI_Message",
      "MPI_Win",    "MPI_File", "char",      "void *"};
  return kNames[static_cast<int>(type)];
}

std::string Declarations::Fresh(const std::string& stem) {
  const int use = ++uses_[stem];
  return use == 1 ? stem : fmt::format("{}_{}", stem, use);
}

Declarations::Variable& Declarations::Declare(const Key& key) {
  const auto [entry, is_new] = variables_.try_emplace(key);
  if (is_new) {
    entry->second.name = Fresh(key.stem);
    order_.push_back(key);
  }
  return entry->second;
}

const std::string& Declarations::Define(const std::string& stem, const std::string& text) {
  const auto [entry, is_new] = defined_.try_emplace(text);
  if (!is_new) return entry->second;
  entry->second = Fresh(stem);
  const bool stands_apart = text.ends_with('}') || (!definitions_.empty() && definitions_.back() == "}");
  if (stands_apart && !definitions_.empty()) definitions_.emplace_back();
  std::string named = text;
  definitions_.append_range(LinesOf(named.replace(named.find('@'), 1, entry->second)));
  return entry->second;
}

void Declarations::TakeFirstValues(Lines& body) {
  std::map<std::string, Variable*> by_name;
  for (auto& [key, variable] : variables_) {
    if (!variable.poisoned) by_name[variable.name] = &variable;
  }
  std::set<std::string, std::less<>> named;
  std::erase_if(body, [&](const std::string& line) {
    const size_t equals = line.find(" = ");
    const auto variable = by_name.find(line.substr(0, equals));
    const bool is_first = variable != by_name.end() && !named.contains(variable->first);
    AddNamesIn(line, named);
    const std::string value = is_first ? line.substr(equals + 3, line.size() - equals - 4) : "";
    if (IsSimpleValue(value)) variable->second->first_value = value;
    return IsSimpleValue(value);
  });
}

Lines Declarations::OfVariables(bool all_static) const {
  constexpr int64_t kLongestOnStack = 1000;
  std::vector<std::pair<std::string, Lines>> by_type;
  for (const Key& key : order_) {
    const Variable& variable = variables_.at(key);
    const bool is_pointer = key.type.ends_with('*'),
               is_number = key.type == "int" || key.type == "MPI_Aint" || key.type == "MPI_Offset" ||
                           key.type == "MPI_Count";
    const bool is_static = all_static || variable.is_static || variable.length > kLongestOnStack;
    const std::string type =
        (is_static ? "static " : "") + key.type.substr(0, key.type.size() - (is_pointer ? 2 : 0));
    auto line = std::ranges::find(by_type, type, &decltype(by_type)::value_type::first);
    if (line == by_type.end()) line = by_type.insert(line, {type, {}});
    const std::string value = !variable.first_value.empty() ? variable.first_value
                              : is_pointer                  ? "NULL"
                                                            : "-1";
    line->second.push_back(key.is_array ? fmt::format("{}[{}]", variable.name, variable.length)
                           : is_pointer || is_number
                               ? fmt::format("{}{} = {}", is_pointer ? "*" : "", variable.name, value)
                               : variable.name);
  }
  Lines lines;
  for (const auto& [type, names] : by_type)
    lines.push_back(fmt::format("{} {};", type, fmt::join(names, ", ")));
  return lines;
}

Lines Declarations::Poisoning() const {
  Lines lines;
  for (const Key& key : order_) {
    const Variable& variable = variables_.at(key);
    if (variable.poisoned)
      lines.push_back(fmt::format("memset({0}{1}, {2:#x}, sizeof {1});", key.is_array ? "" : "&",
                                  variable.name, kVariablePoison));
  }
  return lines;
}

}  // namespace mpifuzz
