// A case: datatypes, and steps that use them. Steps are in one global order, from which each rank takes its
// part. A type or a communicator is built when a step first needs it, so any sequence of valid steps that
// leaves nothing pending is a valid program.
#pragma once

#include <algorithm>
#include <variant>
#include <vector>

#include "src/case/datatype_steps.h"
#include "src/case/file_step.h"
#include "src/case/one_sided_step.h"
#include "src/case/program_steps.h"
#include "src/case/setup.h"
#include "src/model/type_table.h"

namespace mpifuzz {

using Step =
    std::variant<Query, Lifetime, Transfer, Messages, Collective, OneSided, FileAccess, Complete, Marker>;

struct Case {
  int ranks = 1;
  TypeTable types;
  std::vector<Step> steps;
  Setup setup;
  int64_t runs = 1;  // Of the whole case, in one process, until it fails.

  bool operator==(const Case&) const = default;
};

// Calls visit(name, field) for every field of a Step or a const Step.
void ForEachField(auto& step, auto&& visit) {
  std::visit([&](auto& kind) { kind.Fields(kind, visit); }, step);
}

// Calls visit(piece) for every piece of a Step or a const Step.
void ForEachPiece(auto& step, auto&& visit) {
  ForEachField(step, [&]<class Field>(std::string_view /*name*/, Field& field) {
    if constexpr (std::is_same_v<const Field, const std::vector<Piece>>) {
      for (auto& piece : field) visit(piece);
    }
  });
}

// Calls visit(type) for every type that a Step or a const Step names.
void ForEachType(auto& step, auto&& visit) {
  ForEachField(step, [&]<class Field>(std::string_view /*name*/, Field& field) {
    if constexpr (std::is_same_v<const Field, const TypeId>) visit(field);
  });
  ForEachPiece(step, [&](auto& piece) { visit(piece.type); });
}

// The last of the most deeply nested types that a step names.
inline std::optional<TypeId> DeepestTypeOf(const TypeTable& types, const Step& step) {
  std::optional<TypeId> deepest;
  ForEachType(step, [&](TypeId id) {
    if (!deepest || types.ShapeOf(id).depth >= types.ShapeOf(*deepest).depth) deepest = id;
  });
  return deepest;
}

template <class Kind>
concept OperationKind = std::is_base_of_v<Operation, Kind>;

// Of a Step or a const Step. Null for one that is no operation.
template <class AnyStep>
  requires std::same_as<const AnyStep, const Step>
auto* OperationOf(AnyStep& step) {
  using Result = std::conditional_t<std::is_const_v<AnyStep>, const Operation*, Operation*>;
  return std::visit(
      []<class Kind>(Kind& kind) -> Result {
        if constexpr (OperationKind<Kind>) return &kind;
        return nullptr;
      },
      step);
}

inline bool IsMark(const Step& step, Mark mark) {
  const auto* marker = std::get_if<Marker>(&step);
  return marker != nullptr && marker->verb == mark;
}
inline bool HasMark(const Case& c, Mark mark) {
  return std::ranges::any_of(c.steps, [=](const Step& step) { return IsMark(step, mark); });
}

// A program can have operations in flight, so it cannot be left half way.
inline bool IsProgramStep(const Step& step) {
  return !std::holds_alternative<Transfer>(step) && !std::holds_alternative<Query>(step) &&
         !std::holds_alternative<Lifetime>(step);
}
inline bool IsProgram(const Case& c) { return std::ranges::any_of(c.steps, IsProgramStep); }

// Roughly the length of the case's text, in numbers.
inline int64_t LengthOf(const Case& c) {
  int64_t length = 4 * std::ssize(c.steps);
  for (const Node& node : c.types.nodes()) length += 4 + 2 * std::ssize(node.displacements);
  return length;
}

inline int64_t BytesOf(const TypeTable& types, const Piece& piece) {
  return piece.count * types.ShapeOf(piece.type).bytes;
}

inline int64_t BytesOf(const TypeTable& types, const Side& side) {
  int64_t bytes = 0;
  for (const Piece& piece : side.pieces) bytes += BytesOf(types, piece);
  return bytes;
}

}  // namespace mpifuzz
