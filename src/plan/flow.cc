#include "src/plan/flow.h"

#include <algorithm>

#include "src/case/validate.h"
#include "src/model/entries.h"
#include "src/plan/queries.h"

namespace mpifuzz {
namespace {

// Shifts of the data pattern, so that no two buffers of a step look alike.
constexpr int64_t kSaltOfPiece = 37, kSaltOfWayBack = 19;

int64_t ExternalBytes(const TypeTable& types, const Piece& piece) {
  int64_t bytes = 0;
  ForEachRun(types, piece.type, std::min<int64_t>(piece.count, 1), kMaxMagnitude, [&](const Run& run) {
    const Leaf& leaf = LeafOf(run.Basic());
    bytes += int64_t{run.bytes} / leaf.scalar_bytes * leaf.external_scalar_bytes;
  });
  return bytes * piece.count;
}

}  // namespace

Flow::Flow(Builder& builder, Handles& handles, const Transfer& transfer, bool backwards)
    : sender(static_cast<int>(backwards ? transfer.receiver : transfer.sender)),
      receiver(static_cast<int>(backwards ? transfer.sender : transfer.receiver)),
      form(LargeForm(transfer.large)),
      comm(Named(transfer.comm_self ? Constant::kCOMM_SELF : Constant::kCOMM_WORLD)),
      source(Number(transfer.comm_self ? 0 : sender)),
      target(Number(transfer.comm_self ? 0 : receiver)),
      tag(Number(builder.tag)),
      b_(builder),
      handles_(handles),
      t_(transfer),
      salt_(transfer.salt + (backwards ? kSaltOfWayBack : 0)),
      movement_(static_cast<int32_t>(builder.plan().movements.size())),
      from_{.side = transfer.from},
      into_{.side = transfer.into} {
  Plan& plan = b_.plan();
  const auto first = static_cast<int32_t>(plan.buffers.size()),
             sources = static_cast<int32_t>(t_.from.pieces.size());
  *plan.movements.Extend(1) = {t_.verb, first, sources, BytesOf(b_.types(), t_.from), t_.position};
  b_.rank = sender;
  Open(from_, Buffer::kSource);
  if (t_.Packs(t_.from)) Pack();
  b_.rank = receiver;
  Open(into_, Buffer::kDestination);
  if (!t_.into.pieces.empty()) {
    Buffer& last = plan.buffers[plan.buffers.size() - 1];
    last.transfers = 1;
    last.payload_bytes = plan.movements[movement_].bytes;
  }
  if (t_.verb != Carrier::kSend) return;

  const Operand as_packed = Named(Constant::kPACKED);
  if (t_.into.packed) {
    const Operand room = AllocatePacked(into_);
    received = {BufferAt(into_.packed), room, as_packed};
  } else {
    received = DataOf(into_, 0);
  }
  b_.rank = sender;
  sent = t_.from.packed ? Data{BufferAt(from_.packed), from_.packed_bytes, as_packed} : DataOf(from_, 0);
  status = b_.Declare("status", CType::kStatus);
}

void Flow::Finish(Call sending, Call receiving) {
  b_.rank = receiver;
  b_.Blame(receiving);
  if (t_.verb == Carrier::kSend) {
    CheckReceipt();
  } else {
    into_.packed = from_.packed;
    into_.packed_bytes = from_.packed_bytes;
  }
  const bool unpacks = t_.Packs(t_.into) && !t_.into.pieces.empty();
  if (unpacks) Unpack();
  VerifyAndClose(into_, unpacks ? b_.last_call() : receiving, Subject::kData);
  b_.rank = sender;
  b_.Blame(sending);
  if (t_.from.packed) b_.Check(Op::kVerify, Subject::kSourceKept, sent.buffer);
  VerifyAndClose(from_, t_.Packs(t_.from) ? packing_ : sending, Subject::kSourceKept);
}

int32_t Flow::AddBuffer(Buffer::Role role, const Piece& piece, int64_t stream_start, int64_t salt) {
  const Bounds object =
      role == Buffer::kPacked ? Bounds{} : ObjectBounds(b_.types(), piece).value_or(Bounds{});
  return b_.AddBuffer({role, {}, object.Extent(), -object.lower, {salt}, movement_, piece, stream_start});
}

void Flow::Open(End& end, Buffer::Role role) {
  end.first_buffer = static_cast<int32_t>(b_.plan().buffers.size());
  int64_t stream_start = 0, salt = salt_;
  for (const Piece& piece : end.side.pieces) {
    end.side.join == Join::kNone ? handles_.Committed(piece.type) : handles_.Built(piece.type);
    b_.Add(Op::kPrepare, BufferAt(AddBuffer(role, piece, stream_start, salt)));
    stream_start += piece.count * b_.types().ShapeOf(piece.type).bytes;
    salt += kSaltOfPiece;
  }
  if (end.side.join == Join::kEntries) {
    JoinEntries(end);
  } else if (end.side.join != Join::kNone) {
    JoinByAddress(end);
  }
}

inline Data Flow::DataOfPiece(const End& end, size_t piece) {
  const Piece& of = end.side.pieces[piece];
  return {BufferAt(end.first_buffer + static_cast<int32_t>(piece)), Number(of.count), handles_.Built(of.type),
          External() ? ExternalBytes(b_.types(), of) : 0};
}

inline Data Flow::DataOf(const End& end, size_t call) {
  return end.side.join == Join::kNone ? DataOfPiece(end, call) : end.joined;
}

void Flow::JoinByAddress(End& end) {
  const size_t pieces = end.side.pieces.size();
  const Operand blocks = Number(std::ssize(end.side.pieces)),
                addresses = b_.DeclareArray("addresses", CType::kAint, blocks.value);
  end.joined = {Named(Constant::kBOTTOM), Number(1), b_.Declare("absolute", CType::kDatatype, true)};
  for (size_t i = 0; i < pieces; ++i) {
    const Data piece = DataOfPiece(end, i);
    b_.Call(Function::kGet_address, piece.buffer, AddressOf(ElementOf(addresses, static_cast<int64_t>(i))));
    end.joined.external_bytes += piece.external_bytes;
  }
  const Data first = DataOfPiece(end, 0);
  const Operand result = AddressOf(end.joined.type);
  const Operand lengths =
      b_.List(CType::kInt, pieces, [&](size_t i) { return Number(end.side.pieces[i].count); });
  if (end.side.join == Join::kStruct) {
    const Operand types =
        b_.List(CType::kDatatype, pieces, [&](size_t i) { return handles_.Built(end.side.pieces[i].type); });
    b_.Call(Function::kType_create_struct, blocks, lengths, addresses, types, result);
  } else if (end.side.join == Join::kHindexed) {
    b_.Call(Function::kType_create_hindexed, blocks, lengths, addresses, first.type, result);
  } else {
    b_.Call(Function::kType_create_hindexed_block, blocks, first.count, addresses, first.type, result);
  }
  b_.Call(Function::kType_commit, result);
}

// A struct with the address of every basic element, as a program that walks its own data would make it.
void Flow::JoinEntries(End& end) {
  int64_t members = 0;
  for (const Piece& piece : end.side.pieces) members += piece.count * b_.types().ShapeOf(piece.type).elements;
  const Operand lengths = b_.DeclareArray("lengths", CType::kInt, members),
                addresses = b_.DeclareArray("addresses", CType::kAint, members);
  const Operand types = b_.DeclareArray("types", CType::kDatatype, members);
  const Operand member = b_.Declare("member", CType::kInt), offset = b_.Declare("offset", CType::kAint);
  end.joined = {Named(Constant::kBOTTOM), Number(1), b_.Declare("absolute", CType::kDatatype, true)};
  b_.Add(Op::kSet, member, Number(0));
  for (size_t i = 0; i < end.side.pieces.size(); ++i) {
    const Piece& piece = end.side.pieces[i];
    const Data data = DataOfPiece(end, i);
    end.joined.external_bytes += data.external_bytes;
    std::vector<std::pair<int64_t, Operand>> entries;
    ForEachRun(b_.types(), piece.type, std::min<int64_t>(piece.count, 1), kMaxMagnitude, [&](const Run& run) {
      for (int at = 0; at < run.bytes; at += LeafOf(run.Basic()).bytes)
        entries.emplace_back(run.offset_bytes + at, handles_.Built(run.Basic()));
    });
    if (entries.empty()) continue;
    b_.Add(Op::kSet, offset, Number(entries[0].first));
    entries.emplace_back(entries[0].first + b_.types().ShapeOf(piece.type).Extent(), Operand{});
    b_.Loop(piece.count, [&] {
      for (size_t entry = 0; entry + 1 < entries.size(); ++entry) {
        b_.Call(Function::kGet_address, BufferAt(data.buffer.ref, IndexIn(offset.ref)),
                AddressOf(ElementOf(addresses, member)));
        b_.Add(Op::kSet, ElementOf(lengths, member), Number(1));
        b_.Add(Op::kSet, ElementOf(types, member), entries[entry].second);
        b_.Add(Op::kAdd, member, Number(1));
        b_.Add(Op::kAdd, offset, Number(entries[entry + 1].first - entries[entry].first));
      }
    });
  }
  b_.Call(Function::kType_create_struct, Number(members), lengths, addresses, types,
          AddressOf(end.joined.type));
  b_.Call(Function::kType_commit, AddressOf(end.joined.type));
}

// The standard does not say how a pair type looks in external32.
bool Flow::KnowsExternalBytes() const {
  return External() && std::ranges::none_of(t_.from.pieces, [&](const Piece& p) {
           return b_.types().ShapeOf(p.type).has_pairs;
         });
}

// Asks how much room the data needs when packed, and allocates exactly that.
Operand Flow::AllocatePacked(End& end) {
  const Operand room = b_.Declare("room", PositionType());
  const bool sums = CallsOf(end) > 1 || t_.position != 0;
  const Operand size = sums ? b_.Declare("size", PositionType()) : room;
  if (sums) b_.Add(Op::kSet, room, Number(t_.position));
  for (size_t call = 0; call < CallsOf(end); ++call) {
    const Data data = DataOf(end, call);
    if (External()) {
      b_.Call(Function::kPack_external_size, form, b_.Text("external32"), data.count, data.type,
              AddressOf(size));
    } else {
      b_.Call(Function::kPack_size, form, data.count, data.type, comm, AddressOf(size));
    }
    b_.Check(Op::kExpectRange, Subject::kPackSize, size,
             Number(KnowsExternalBytes() ? data.external_bytes : 0), Number(INT64_MAX));
    if (sums) b_.Add(Op::kAdd, room, size);
  }
  end.packed = AddBuffer(Buffer::kPacked, {}, 0, 0);
  b_.Add(Op::kPrepare, BufferAt(end.packed), room);
  return room;
}

void Flow::Pack() {
  const Operand room = AllocatePacked(from_), packed = BufferAt(from_.packed);
  const Operand position = from_.packed_bytes = b_.Declare("position", PositionType());
  b_.Add(Op::kSet, position, Number(t_.position));
  int64_t external_end = t_.position;
  for (size_t call = 0; call < CallsOf(from_); ++call) {
    const Data data = DataOf(from_, call);
    if (External()) {
      b_.Call(Function::kPack_external, form, b_.Text("external32"), data.buffer, data.count, data.type,
              packed, room, AddressOf(position));
    } else {
      b_.Call(Function::kPack, form, data.buffer, data.count, data.type, packed, room, AddressOf(position),
              comm);
    }
    if (KnowsExternalBytes())
      b_.Expect(Subject::kPosition, position, Number(external_end += data.external_bytes));
    b_.Check(Op::kExpectRange, Subject::kPosition, position, Number(t_.position), room);
  }
  packing_ = b_.last_call();
  b_.Check(Op::kVerify, Subject::kData, packed, Number(KnowsExternalBytes()));
  b_.Add(Op::kRemember, packed);
}

void Flow::Unpack() {
  const Operand packed = BufferAt(into_.packed), position = b_.Declare("unpacked", PositionType());
  b_.Add(Op::kSet, position, Number(t_.position));
  for (size_t call = 0; call < CallsOf(into_); ++call) {
    const Data data = DataOf(into_, call);
    if (External()) {
      b_.Call(Function::kUnpack_external, form, b_.Text("external32"), packed, into_.packed_bytes,
              AddressOf(position), data.buffer, data.count, data.type);
    } else {
      b_.Call(Function::kUnpack, form, packed, into_.packed_bytes, AddressOf(position), data.buffer,
              data.count, data.type, comm);
    }
  }
  b_.Expect(Subject::kPosition, position, into_.packed_bytes);
  b_.Check(Op::kVerify, Subject::kSourceKept, packed);
}

void Flow::CheckReceipt() {
  b_.Expect(Subject::kStatus, Retagged(status, Operand::kSource), source);
  b_.Expect(Subject::kStatus, Retagged(status, Operand::kTag), tag);
  if (!t_.into.packed) return;
  b_.Check(Op::kVerify, Subject::kData, received.buffer, Number(0));
  b_.Add(Op::kRemember, received.buffer);
  into_.packed_bytes = b_.Declare("received", CountType(form));
  b_.Call(Function::kGet_count, form, AddressOf(status), received.type, AddressOf(into_.packed_bytes));
  b_.Check(Op::kExpectRange, Subject::kPosition, into_.packed_bytes, Number(0), received.count);
}

void Flow::VerifyAndClose(const End& end, Call blamed, Subject subject) {
  b_.Blame(blamed);
  for (int32_t i = 0; i < std::ssize(end.side.pieces); ++i)
    b_.Check(Op::kVerify, subject, BufferAt(end.first_buffer + i));
  if (&end == &into_) AskStatus(b_, t_, status, received.type);
  if (end.side.join != Join::kNone) handles_.Free(end.joined.type);
}

}  // namespace mpifuzz
