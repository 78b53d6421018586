#pragma once

#include "src/case/case.h"

namespace mpifuzz {

// Calls visit(value, meaning) for every number among `nodes` and `steps`, which may be const.
void ForEachNumber(auto&& nodes, auto& steps, auto&& visit) {
  for (auto& step : steps) {
    ForEachField(step, [&]<class Field>(std::string_view /*name*/, Field& field) {
      if constexpr (std::is_same_v<const Field, const int64_t>) {
        visit(field, Meaning::kNumber);
      } else if constexpr (std::is_same_v<const Field, const std::vector<Piece>>) {
        for (auto& piece : field) visit(piece.count, Meaning::kNumber);
      }
    });
  }
  for (auto& node : nodes) {
    for (const Parameter& parameter : InfoOf(node.constructor).parameters) {
      for (auto& value : parameter.ValuesIn(node)) visit(value, parameter.meaning);
    }
  }
}

}  // namespace mpifuzz
