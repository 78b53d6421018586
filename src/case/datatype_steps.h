// The steps that examine datatypes: queries, lifetimes and single transfers.
#pragma once

#include <vector>

#include "src/case/fields.h"
#include "src/model/shape.h"

namespace mpifuzz {

// Which variant of a call: MPI_Type_size, MPI_Type_size_x or MPI_Type_size_c.
enum class Form : uint8_t { kInt, kX, kC };
// The same, for a call that a step may leave out.
enum class Asked : uint8_t { kNo, kInt, kX, kC };
enum class Question : uint8_t { kSize, kExtent, kTrueExtent, kEnvelope, kContents, kSetElements };
enum class Action : uint8_t { kCommit, kRelease, kCrowd };
enum class Carrier : uint8_t { kPack, kSend, kExternal32 };
// kExchange sends both ways at once, as in a halo exchange.
enum class Mode : uint8_t { kPlain, kIsend, kIrecv, kSynchronous, kExchange };
// The constructor that joins separate objects by their absolute addresses, for use at MPI_BOTTOM.
// kEntries is a struct with a member for every basic element.
enum class Join : uint8_t { kNone, kHindexed, kStruct, kHindexedBlock, kEntries };

constexpr auto NamesOf(Form /*tag*/) { return NameList("int", "x", "c"); }
constexpr auto NamesOf(Asked /*tag*/) { return NameList("no", "int", "x", "c"); }
constexpr auto NamesOf(Question /*tag*/) {
  return NameList("size", "extent", "true_extent", "envelope", "contents", "set_elements");
}
constexpr auto NamesOf(Action /*tag*/) { return NameList("commit", "release", "crowd"); }
constexpr auto NamesOf(Carrier /*tag*/) { return NameList("pack", "send", "external32"); }
constexpr auto NamesOf(Mode /*tag*/) {
  return NameList("plain", "isend", "irecv", "synchronous", "exchange");
}
constexpr auto NamesOf(Join /*tag*/) {
  return NameList("none", "hindexed", "struct", "hindexed_block", "entries");
}
constexpr auto NamesOf(Reading /*tag*/) { return NameList("standard", "spans", "padded_spans"); }
constexpr Form FormOf(Asked asked) { return static_cast<Form>(static_cast<int>(asked) - 1); }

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

// One end of a transfer. Several pieces are either joined, or packed one after the other.
struct Side {
  std::vector<Piece> pieces;
  Join join{};
  bool packed = false;  // For kSend: this end's message is MPI_PACKED.

  bool operator==(const Side&) const = default;
};

// Moves data and checks every byte. Without a destination, a pack is not unpacked.
struct Transfer {
  Carrier verb{};
  Side from, into;
  int64_t sender = 0, receiver = 0;
  Mode mode{};
  bool comm_self = false;
  bool large = false;    // Uses the _c calls.
  int64_t position = 0;  // For kExternal32: where in the buffer packing starts.
  int64_t salt = 0;      // Varies the data.
  Asked get_count{}, get_elements{};

  bool Packs(const Side& side) const { return verb != Carrier::kSend || side.packed; }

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

}  // namespace mpifuzz
