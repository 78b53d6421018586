#pragma once

#include "src/case/case.h"

namespace mpifuzz {

// Calls visit(value, meaning) for every number in one field, which may be const.
template <class Field>
void ForEachNumberIn(Field& field, auto&& visit) {
  using Plain = std::remove_const_t<Field>;
  if constexpr (std::is_same_v<Plain, int64_t>) {
    visit(field, Meaning::kNumber);
  } else if constexpr (std::is_same_v<Plain, Times>) {
    visit(field.value, Meaning::kNumber);
  } else if constexpr (std::is_same_v<Plain, Piece>) {
    visit(field.count, Meaning::kNumber);
  } else if constexpr (std::is_same_v<Plain, CommLevel>) {
    CommLevel::Fields(field, [&](std::string_view /*name*/, auto& inner) { ForEachNumberIn(inner, visit); });
  } else if constexpr (std::ranges::range<Plain>) {
    for (auto& item : field) ForEachNumberIn(item, visit);
  }
}

// The same for every number among `nodes` and `steps`.
void ForEachNumber(auto&& nodes, auto& steps, auto&& visit) {
  for (auto& step : steps)
    ForEachField(step, [&](std::string_view /*name*/, auto& field) { ForEachNumberIn(field, visit); });
  for (auto& node : nodes) {
    for (const Parameter& parameter : InfoOf(node.constructor).parameters) {
      for (auto& value : parameter.ValuesIn(node)) visit(value, parameter.meaning);
    }
  }
}

}  // namespace mpifuzz
