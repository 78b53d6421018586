// What steps are made of. Each kind of step lists its members in Fields(), for the parser, the printer, the
// reducers and the traits; its `verb` is the first word of its line. A member's default is its simplest
// value.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "src/model/leaf.h"

namespace mpifuzz {

template <class... Names>
constexpr auto NameList(Names... names) {
  return std::array{std::string_view(names)...};
}

enum class Storage : uint8_t { kHeap, kStack, kStatic };
constexpr auto NamesOf(Storage /*tag*/) { return NameList("heap", "stack", "static"); }
constexpr auto NamesOf(bool /*tag*/) { return NameList("no", "yes"); }

template <class Enum>
constexpr std::string_view NameOf(Enum value) {
  return NamesOf(value)[static_cast<size_t>(value)];
}

// `count` copies of a type, in an object of their own.
struct Piece {
  int64_t count = 1;
  TypeId type{};
  Storage storage{};
  int64_t shift_bytes = 0;  // Misaligns the buffer's address.

  bool operator==(const Piece&) const = default;
};

// A number whose default is 1.
struct Times {
  int64_t value = 1;
  operator int64_t() const { return value; }
  bool operator==(const Times&) const = default;
};

// Whether a field is a choice among NamesOf().
template <class Field>
concept Option = std::is_same_v<Field, bool> || (std::is_enum_v<Field> && !std::is_same_v<Field, TypeId>);

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

}  // namespace mpifuzz
