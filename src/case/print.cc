#include "src/case/print.h"

#include <fmt/format.h>

#include <map>

#include "src/case/spelling.h"

namespace mpifuzz {
namespace {

std::string Spell(int64_t value) { return std::to_string(value); }

std::string Spell(TypeId id) {
  return IsLeaf(id) ? std::string(LeafOf(id).name) : "t" + Spell(Index(id) - kLeafCount);
}

std::string Spell(const Piece& piece) {
  std::string text = Spell(piece.count) + "*" + Spell(piece.type);
  if (piece.storage != Storage::kHeap) text += fmt::format("@{}", NameOf(piece.storage));
  if (piece.shift_bytes != 0) text += fmt::format("+{}", piece.shift_bytes);
  return text;
}

std::string Spell(Times times) { return Spell(times.value); }
std::string Spell(Option auto value) { return std::string(NameOf(value)); }

std::string CommaList(const auto& items, auto spell) {
  std::string text = "[";
  for (const auto& item : items) text.append(text.size() == 1 ? "" : ",").append(spell(item));
  return text += ']';
}

template <class Item>
std::string Spell(const std::vector<Item>& items) {
  return CommaList(items, [](const Item& item) { return Spell(item); });
}

// Every mutant is printed, and formatting would take longer than making it.
void AddField(std::string_view name, const std::string& value, std::string& line) {
  line.append(" ").append(name).append("=").append(value);
}

std::string SpellNode(const Node& node) {
  const ConstructorInfo& info = InfoOf(node.constructor);
  std::string line = std::string(info.name) + (node.large ? "_c" : "");
  for (const Parameter& parameter : info.parameters) {
    if (parameter.meaning == Meaning::kLength) continue;
    const auto spell = [&](int64_t value) {
      for (const NamedNumber& named : NamedNumbersOf(parameter.meaning)) {
        if (named.value == value) return std::string(named.name);
      }
      return Spell(value);
    };
    const auto values = parameter.ValuesIn(node);
    AddField(parameter.name, parameter.IsList() ? CommaList(values, spell) : spell(values[0]), line);
  }
  const bool is_struct = node.constructor == Constructor::kStruct;
  AddField(ChildrenKey(node.constructor), is_struct ? Spell(node.children) : Spell(node.children[0]), line);
  return line;
}

// Names the communicators, and prints each before the first step that needs it.
class StepPrinter {
 public:
  explicit StepPrinter(std::string& text) : text_(text) {}

  void Print(const auto& step) {
    const std::string line = LineOf(step);
    text_ += line + "\n";
  }

 private:
  template <class Kind>
  std::string LineOf(const Kind& step) {
    std::string line(NameOf(step.verb));
    Kind::Fields(step, [&]<class Field>(std::string_view name, const Field& field) {
      if constexpr (std::is_base_of_v<Operation, Kind>) {
        if (name == "into" && step.into == step.from) return;
      }
      if (!std::is_same_v<Field, TypeId> && field == Field{}) return;
      if constexpr (std::is_same_v<Field, Comm>) {
        AddField(name, NameOfComm(field), line);
      } else {
        AddField(name, Spell(field), line);
      }
    });
    return line;
  }

  std::string NameOfComm(const Comm& comm) {
    std::string name;
    for (const CommLevel& level : comm) {
      const std::string definition = LineOf(level) + (name.empty() ? "" : " parent=" + name);
      const auto [entry, is_new] = names_.emplace(definition, fmt::format("c{}", names_.size()));
      name = entry->second;
      if (is_new) text_ += fmt::format("{} = {}\n", name, definition);
    }
    return name;
  }

  std::string& text_;
  std::map<std::string, std::string> names_;  // By definition.
};

}  // namespace

std::string TreeOf(const TypeTable& types, TypeId id, int levels) {
  if (IsLeaf(id)) return std::string(LeafOf(id).name);
  if (levels == 0) return "...";
  const Node& node = types.NodeOf(id);
  std::vector<std::string> children;
  for (const TypeId child : node.children) {
    const std::string tree = children.size() < 3 ? TreeOf(types, child, levels - 1) : "...";
    if (!std::ranges::contains(children, tree)) children.push_back(tree);
    if (children.size() > 3) break;
  }
  return fmt::format("{}({})", InfoOf(node.constructor).name, fmt::join(children, ", "));
}

std::string PrintCase(const Case& c) {
  std::string text = fmt::format("{} {}\n", kCaseHeader, kCaseFormatVersion);
  if (c.ranks != 1) text += fmt::format("ranks {}\n", c.ranks);
  if (c.runs != 1) text += fmt::format("runs {}\n", c.runs);
  if (!c.setup.route.empty()) text += fmt::format("transport {}\n", c.setup.route);
  for (const Setting& setting : c.setup.settings) text += fmt::format("setting {}\n", setting.text);
  if (c.types.reading() != Reading::kStandard) text += fmt::format("reading {}\n", NameOf(c.types.reading()));
  for (int i = kLeafCount; i < c.types.end(); ++i) {
    text.append(Spell(TypeId{i})).append(" = ").append(SpellNode(c.types.NodeOf(TypeId{i}))) += '\n';
  }
  StepPrinter printer(text);
  for (const Step& step : c.steps) std::visit([&](const auto& kind) { printer.Print(kind); }, step);
  return text + "end\n";
}

}  // namespace mpifuzz
