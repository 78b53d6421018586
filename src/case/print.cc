#include "src/case/print.h"

#include <fmt/format.h>

#include "src/case/spelling.h"

namespace mpifuzz {
namespace {

std::string Spell(int64_t value) { return std::to_string(value); }

std::string Spell(TypeId id) {
  return IsLeaf(id) ? std::string(LeafOf(id).name) : fmt::format("t{}", Index(id) - kLeafCount);
}

std::string Spell(const Piece& piece) {
  std::string text = fmt::format("{}*{}", piece.count, Spell(piece.type));
  if (piece.storage != Storage::kHeap) text += fmt::format("@{}", NameOf(piece.storage));
  if (piece.shift_bytes != 0) text += fmt::format("+{}", piece.shift_bytes);
  return text;
}

template <class Enum>
std::string Spell(Enum value)
  requires requires { NamesOf(value); } && (!std::is_same_v<Enum, int64_t>)
{
  return std::string(NameOf(value));
}

std::string CommaList(const auto& items, auto spell) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + spell(item);
  return "[" + text + "]";
}

template <class Item>
std::string Spell(const std::vector<Item>& items) {
  return CommaList(items, [](const Item& item) { return Spell(item); });
}

std::string SpellNode(const Node& node) {
  const ConstructorInfo& info = InfoOf(node.constructor);
  std::string line = fmt::format("{}{}", info.name, node.large ? "_c" : "");
  for (const Parameter& parameter : info.parameters) {
    if (parameter.meaning == Meaning::kLength) continue;
    const auto spell = [&](int64_t value) {
      for (const NamedNumber& named : NamedNumbersOf(parameter.meaning)) {
        if (named.value == value) return std::string(named.name);
      }
      return Spell(value);
    };
    const auto values = parameter.ValuesIn(node);
    line += fmt::format(" {}={}", parameter.name,
                        parameter.IsList() ? CommaList(values, spell) : spell(values[0]));
  }
  const bool is_struct = node.constructor == Constructor::kStruct;
  return fmt::format("{} {}={}", line, ChildrenKey(node.constructor),
                     is_struct ? Spell(node.children) : Spell(node.children[0]));
}

}  // namespace

std::string PrintCase(const Case& c) {
  std::string text = fmt::format("{} {}\n", kCaseHeader, kCaseFormatVersion);
  if (c.ranks != 1) text += fmt::format("ranks {}\n", c.ranks);
  if (c.types.reading() != Reading::kStandard) text += fmt::format("reading {}\n", NameOf(c.types.reading()));
  for (int i = kLeafCount; i < c.types.end(); ++i) {
    text += fmt::format("{} = {}\n", Spell(TypeId{i}), SpellNode(c.types.NodeOf(TypeId{i})));
  }
  for (const Step& step : c.steps) {
    text += std::visit([](const auto& kind) { return NameOf(kind.verb); }, step);
    ForEachField(step, [&]<class Field>(std::string_view name, const Field& field) {
      if (std::is_same_v<Field, TypeId> || field != Field{})
        text += fmt::format(" {}={}", name, Spell(field));
    });
    text += '\n';
  }
  return text + "end\n";
}

}  // namespace mpifuzz
