// A case: datatypes, and steps that use them. Steps are in one global order, from which each rank takes its
// part. A type is built when a step first needs it, so any sequence of valid steps is a valid program.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "src/model/type_table.h"

namespace mpifuzz {

// In every enum here the first value is the default and the simplest.

// Which variant of a call: MPI_Type_size, MPI_Type_size_x or MPI_Type_size_c.
enum class Form : uint8_t { kInt, kX, kC };
// The same, for a call that a step may leave out.
enum class Asked : uint8_t { kNo, kInt, kX, kC };
enum class Question : uint8_t { kSize, kExtent, kTrueExtent, kEnvelope, kContents, kSetElements };
enum class Action : uint8_t { kCommit, kRelease, kCrowd };
enum class Route : uint8_t { kPack, kSend, kExternal32 };
// kExchange sends both ways at once, as in a halo exchange.
enum class Mode : uint8_t { kPlain, kIsend, kIrecv, kSynchronous, kExchange };
enum class Storage : uint8_t { kHeap, kStack, kStatic };
// The constructor that joins separate objects by their absolute addresses, for use at MPI_BOTTOM.
enum class Join : uint8_t { kNone, kHindexed, kStruct, kHindexedBlock };

template <class... Names>
constexpr auto NameList(Names... names) {
  return std::array{std::string_view(names)...};
}
constexpr auto NamesOf(Form /*tag*/) { return NameList("int", "x", "c"); }
constexpr auto NamesOf(Asked /*tag*/) { return NameList("no", "int", "x", "c"); }
constexpr auto NamesOf(Question /*tag*/) {
  return NameList("size", "extent", "true_extent", "envelope", "contents", "set_elements");
}
constexpr auto NamesOf(Action /*tag*/) { return NameList("commit", "release", "crowd"); }
constexpr auto NamesOf(Route /*tag*/) { return NameList("pack", "send", "external32"); }
constexpr auto NamesOf(Mode /*tag*/) {
  return NameList("plain", "isend", "irecv", "synchronous", "exchange");
}
constexpr auto NamesOf(Storage /*tag*/) { return NameList("heap", "stack", "static"); }
constexpr auto NamesOf(Join /*tag*/) { return NameList("none", "hindexed", "struct", "hindexed_block"); }
constexpr auto NamesOf(Reading /*tag*/) { return NameList("standard", "spans", "padded_spans"); }
constexpr auto NamesOf(bool /*tag*/) { return NameList("no", "yes"); }

template <class Enum>
constexpr std::string_view NameOf(Enum value) {
  return NamesOf(value)[static_cast<size_t>(value)];
}

constexpr Form FormOf(Asked asked) { return static_cast<Form>(static_cast<int>(asked) - 1); }

// Each step's Fields() lists its members for the parser, the printer and the reducers.
// `verb` is the first word of the step's line.

// Asks the library about a type.
struct Query {
  Question verb{};
  TypeId type{};
  Form form{};
  int64_t elements = 0;  // For kSetElements.
  int64_t spare = 0;     // For kContents: room in the arrays beyond what is needed.

  static void Fields(auto& self, auto&& visit) {
    visit("type", self.type);
    visit("form", self.form);
    visit("elements", self.elements);
    visit("spare", self.spare);
  }
  bool operator==(const Query&) const = default;
};

// kCommit commits the type. kRelease builds it, then frees every type that it is made from.
// kCrowd makes `count` more types from it, which stay alive to the end of the case.
struct Lifetime {
  Action verb{};
  TypeId type{};
  int64_t count = 0;
  int64_t rank = 0;

  static void Fields(auto& self, auto&& visit) {
    visit("type", self.type);
    visit("count", self.count);
    visit("rank", self.rank);
  }
  bool operator==(const Lifetime&) const = default;
};

// `count` copies of a type, in an object of their own.
struct Piece {
  int64_t count = 1;
  TypeId type{};
  Storage storage{};
  int64_t shift_bytes = 0;  // Misaligns the buffer's address.

  bool operator==(const Piece&) const = default;
};

// One end of a transfer. Several pieces are either joined, or packed one after the other.
struct Side {
  std::vector<Piece> pieces;
  Join join{};
  bool packed = false;  // For kSend: this end's message is MPI_PACKED.

  bool operator==(const Side&) const = default;
};

// Moves data and checks every byte. Without a destination, a pack is not unpacked.
struct Transfer {
  Route verb{};
  Side from, into;
  int64_t sender = 0, receiver = 0;
  Mode mode{};
  bool comm_self = false;
  bool large = false;    // Uses the _c calls.
  int64_t position = 0;  // For kExternal32: where in the buffer packing starts.
  int64_t salt = 0;      // Varies the data.
  Asked get_count{}, get_elements{};

  bool Packs(const Side& side) const { return verb != Route::kSend || side.packed; }

  static void Fields(auto& self, auto&& visit) {
    visit("from", self.from.pieces);
    visit("from_join", self.from.join);
    visit("from_packed", self.from.packed);
    visit("into", self.into.pieces);
    visit("into_join", self.into.join);
    visit("into_packed", self.into.packed);
    visit("sender", self.sender);
    visit("receiver", self.receiver);
    visit("mode", self.mode);
    visit("comm_self", self.comm_self);
    visit("large", self.large);
    visit("position", self.position);
    visit("salt", self.salt);
    visit("get_count", self.get_count);
    visit("get_elements", self.get_elements);
  }
  bool operator==(const Transfer&) const = default;
};

using Step = std::variant<Query, Lifetime, Transfer>;

struct Case {
  int ranks = 1;
  TypeTable types;
  std::vector<Step> steps;

  bool operator==(const Case&) const = default;
};

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

// Calls visit(name, field) for every field of a Step or a const Step.
void ForEachField(auto& step, auto&& visit) {
  std::visit([&](auto& kind) { kind.Fields(kind, visit); }, step);
}

// Calls visit(type) for every type that a Step or a const Step names.
void ForEachType(auto& step, auto&& visit) {
  ForEachField(step, [&]<class Field>(std::string_view /*name*/, Field& field) {
    if constexpr (std::is_same_v<const Field, const TypeId>) {
      visit(field);
    } else if constexpr (std::is_same_v<const Field, const std::vector<Piece>>) {
      for (auto& piece : field) visit(piece.type);
    }
  });
}

// Roughly the length of the case's text, in numbers.
inline int64_t LengthOf(const Case& c) {
  int64_t length = 4 * std::ssize(c.steps);
  for (const Node& node : c.types.nodes()) length += 4 + 2 * std::ssize(node.displacements);
  return length;
}

inline int64_t BytesOf(const TypeTable& types, const Side& side) {
  int64_t bytes = 0;
  for (const Piece& piece : side.pieces) bytes += piece.count * types.ShapeOf(piece.type).bytes;
  return bytes;
}

}  // namespace mpifuzz
