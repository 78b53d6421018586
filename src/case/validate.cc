#include "src/case/validate.h"

#include <algorithm>
#include <climits>

#include "src/case/workload.h"
#include "src/model/entries.h"

namespace mpifuzz {
namespace {

using Rule = std::string_view;
constexpr int64_t kMaxEntries = 8'000'000;

bool Within(int64_t value, int64_t limit) { return value >= 0 && value <= limit; }

Rule Check(const Case& c, const Query& query) {
  const Shape& shape = c.types.ShapeOf(query.type);
  const TypeId original = c.types.Original(query.type);
  if (query.spare != 0 && query.verb != Question::kContents) return "only contents takes spare";
  if (query.elements != 0 && query.verb != Question::kSetElements) return "only set_elements takes elements";
  if (query.verb == Question::kSetElements) {
    if (shape.bytes == 0 || shape.has_pairs) return "elements are not well defined for empty or pair types";
    if (shape.bytes > kMaxTransferBytes) return "set_elements is limited to types of 64 MiB";
    if (!IsLeaf(query.type) && query.elements > (1 << 22))
      return "set_elements on a derived type is limited to 4194304 elements";
    if (!Within(query.elements, query.form == Form::kInt ? INT_MAX : int64_t{1} << 48)) {
      return "elements must be 0 or more, and fit an int (with form=x or form=c, 48 bits)";
    }
  }
  if (query.verb != Question::kEnvelope && query.verb != Question::kContents) return "";
  if (query.form == Form::kX) return "this call has no _x form";
  if (!Within(query.spare, 1000)) return "spare must be between 0 and 1000";
  if (!IsLeaf(original)) {
    const bool needs_c = c.types.NodeOf(original).large && query.form != Form::kC;
    return needs_c ? "a type from a _c constructor must be decoded with form=c (MPI 4.1, 5.1.13)" : "";
  }
  const bool named = LeafOf(original).f90 == F90Kind::kNone;
  return named && query.verb == Question::kContents ? "a named type has no contents (MPI 4.1, 5.1.13)" : "";
}

Rule Check(const Case& c, const Lifetime& step) {
  if (!Within(step.rank, c.ranks - 1)) return "no such rank";
  if (step.verb != Action::kCrowd) {
    if (IsLeaf(step.type)) return "commit and release take a derived type";
    return step.count != 0 ? "only crowd takes a count" : "";
  }
  if (step.count < 1 || step.count > kMaxCrowd) return "a crowd has between 1 and 100000 types";
  const Shape& shape = c.types.ShapeOf(step.type);
  const int64_t limit = INT_MAX / step.count;
  return shape.bytes > limit || std::abs(shape.Extent()) > limit ? "the types of a crowd are limited to 2 GiB"
                                                                 : "";
}

Rule CheckJoin(const Side& side) {
  const auto& pieces = side.pieces;
  if (side.join == Join::kNone) return "";
  if (pieces.empty()) return "a join needs a piece";
  if (side.join == Join::kStruct || side.join == Join::kEntries) return "";
  if (std::ranges::any_of(pieces, [&](const Piece& p) { return p.type != pieces[0].type; })) {
    return "only a struct joins pieces of different types";
  }
  const bool uneven = std::ranges::any_of(pieces, [&](const Piece& p) { return p.count != pieces[0].count; });
  return side.join == Join::kHindexedBlock && uneven ? "hindexed_block joins pieces of one count" : "";
}

Rule CheckSide(const TypeTable& types, const Transfer& transfer, const Side& side, bool written) {
  if (std::ssize(side.pieces) > kMaxPieces) return "a side is limited to 16 pieces";
  if (side.pieces.size() > 1 && side.join == Join::kNone && !transfer.Packs(side)) {
    return "a message of several pieces must be joined or packed (MPI 4.1, 5.1.12)";
  }
  int64_t span_bytes = 0, members = 0;
  for (const Piece& piece : side.pieces) {
    if (!Within(piece.count, INT_MAX)) return "a count must be 0 or more, and fit an int (MPI 4.1, 3.2.2)";
    if (!Within(piece.shift_bytes, 15)) return "a shift is between 0 and 15 bytes";
    const std::optional<Bounds> object = ObjectBounds(types, piece);
    span_bytes += object.value_or(Bounds{}).Extent();
    if (!object || span_bytes > kMaxSpanBytes) {
      return "one side is limited to 64 MiB of data, spread over 256 MiB";
    }
    if (piece.storage != Storage::kHeap && object->Extent() > kMaxFixedStorageBytes) {
      return "a stack or static object is limited to 32 KiB";
    }
    if (side.join == Join::kEntries) {
      const Shape& shape = types.ShapeOf(piece.type);
      members += piece.count * shape.elements;
      if (shape.has_pairs || shape.elements > kMaxEntriesOfType || members > kMaxEntries) {
        return "a join of entries is limited to 8 million, from types of 64 elements that hold no pair type";
      }
    }
    const bool must_be_disjoint = written || NeedsMadeValues(types.ShapeOf(piece.type), transfer.verb);
    if (must_be_disjoint && Overlaps(types, piece.type, piece.count)) {
      return written
                 ? "the entries of a buffer that is written must not overlap (MPI 4.1, 5.1.11)"
                 : "entries that cannot hold every bit pattern must not overlap, or their values are invalid";
    }
  }
  if (BytesOf(types, side) > kMaxTransferBytes) return "one side is limited to 64 MiB of data";
  return CheckJoin(side);
}

Rule CheckOptions(const Case& c, const Transfer& t) {
  if (!Within(t.sender, c.ranks - 1) || !Within(t.receiver, c.ranks - 1)) return "no such rank";
  if (t.from.pieces.empty()) return "a transfer needs from=";
  if (!Within(t.salt, 1000)) return "salt must be between 0 and 1000";
  if (!Within(t.position, t.verb == Carrier::kExternal32 ? 1000 : 0)) {
    return "only external32 starts at a position, of at most 1000 (MPI 4.1, 5.2)";
  }
  if (t.comm_self && t.sender != t.receiver) return "MPI_COMM_SELF has one rank";
  const bool asks = t.get_count != Asked::kNo || t.get_elements != Asked::kNo;
  if (t.verb != Carrier::kSend) {
    const bool as_message =
        t.sender != t.receiver || t.mode != Mode::kPlain || t.from.packed || t.into.packed;
    return as_message || asks ? "only a send takes two ranks, a mode, a packed side or a status query" : "";
  }
  if (t.into.pieces.empty()) return "a send needs into=";
  if (t.mode == Mode::kExchange && t.sender == t.receiver) return "an exchange needs two ranks";
  if (t.get_count == Asked::kX) return "MPI_Get_count has no _x form";
  return asks && t.into.packed ? "the status of a packed receive counts opaque bytes (MPI 4.1, 5.2)" : "";
}

Signature SignatureOf(const TypeTable& types, const Side& side) {
  Signature signature;
  for (const Piece& piece : side.pieces) AppendSignature(types, piece.type, piece.count, signature);
  return signature;
}

Rule Check(const Case& c, const Transfer& t) {
  if (const Rule rule = CheckOptions(c, t); !rule.empty()) return rule;
  if (const Rule rule = CheckSide(c.types, t, t.from, false); !rule.empty()) return rule;
  if (const Rule rule = CheckSide(c.types, t, t.into, true); !rule.empty()) return rule;
  if (t.into.pieces.empty()) return "";
  const Signature sent = SignatureOf(c.types, t.from), received = SignatureOf(c.types, t.into);
  if (t.Packs(t.into)) {
    return sent == received ? "" : "an unpack must have exactly the signature that was packed (MPI 4.1, 5.2)";
  }
  return IsPrefix(sent, received) ? ""
                                  : "the signature sent must be a prefix of the receive's (MPI 4.1, 3.3.1)";
}

}  // namespace

std::optional<Bounds> ObjectBounds(const TypeTable& types, const Piece& piece) {
  const Shape& shape = types.ShapeOf(piece.type);
  const __int128 count = piece.count;
  if (count * shape.bytes > kMaxTransferBytes) return std::nullopt;
  if (shape.bytes > 0 && (count - 1) * std::abs(shape.Extent()) > kMaxSpanBytes) return std::nullopt;
  const Bounds object = BoundsOfObject(types, piece);
  return object.Extent() > kMaxSpanBytes ? std::nullopt : std::optional(object);
}

std::optional<BrokenRule> Validate(const Case& c) {
  for (size_t i = 0; i < c.steps.size(); ++i) {
    const Rule rule = std::visit(
        [&](const auto& step) -> Rule {
          if constexpr (requires { Check(c, step); }) return Check(c, step);
          return "";
        },
        c.steps[i]);
    if (!rule.empty()) return BrokenRule{i, std::string(rule)};
  }
  return BrokenProgramRule(c);
}

}  // namespace mpifuzz
