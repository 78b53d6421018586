#include "src/plan/transfers.h"

#include <algorithm>
#include <array>

#include "src/case/validate.h"
#include "src/model/entries.h"
#include "src/plan/queries.h"

namespace mpifuzz {
namespace {

constexpr Operand kExternal32{.kind = Operand::kExternal32};

// The buffer, count and datatype arguments of one call.
struct Data {
  Operand buffer, count, type;
  int64_t external_bytes = 0;
};

// One end of the transfer, on its rank.
struct End {
  int32_t first_buffer = 0, buffers = 0;
  std::vector<Data>& calls;  // One for each piece, or one for all if they are joined.
  Operand joined{.kind = Operand::kNull};
  int32_t packed = -1;  // The buffer of packed bytes.
  Operand packed_bytes;
};

class TransferLowering {
 public:
  TransferLowering(Builder& builder, Handles& handles, const Transfer& transfer)
      : b_(builder),
        handles_(handles),
        t_(transfer),
        form_(LargeForm(transfer.large)),
        external_(transfer.verb == Route::kExternal32),
        comm_(Named(transfer.comm_self ? Constant::kCOMM_SELF : Constant::kCOMM_WORLD)) {}

  void Run() {
    thread_local std::array<std::vector<Data>, 2> scratch;
    Plan& plan = b_.plan();
    plan.movements.push_back({t_.verb, static_cast<int32_t>(plan.buffers.size()),
                              static_cast<int32_t>(t_.from.pieces.size()), BytesOf(b_.types(), t_.from),
                              t_.position});
    b_.rank = static_cast<int>(t_.sender);
    End from = Open(t_.from, Buffer::kSource, scratch[0]);
    if (t_.Packs(t_.from)) Pack(from);
    Call writer = b_.last_call(), reader = writer;

    b_.rank = static_cast<int>(t_.receiver);
    End into = Open(t_.into, Buffer::kDestination, scratch[1]);
    if (into.buffers > 0) plan.movements.back().last_destination = into.first_buffer + into.buffers - 1;
    if (t_.verb == Route::kSend) {
      const Call sender = Exchange(from, into);
      if (!t_.from.packed) reader = sender;
      writer = b_.last_call();
    } else {
      into.packed = from.packed;
      into.packed_bytes = from.packed_bytes;
    }
    if (t_.Packs(t_.into) && into.buffers > 0) {
      Unpack(into);
      writer = b_.last_call();
    }
    Verify(into, writer, Subject::kData);
    if (t_.verb == Route::kSend && !t_.into.packed) AskStatus(b_, t_, status_, into.calls[0].type);
    Close(into);
    b_.rank = static_cast<int>(t_.sender);
    Verify(from, reader, Subject::kSourceKept);
    Close(from);
  }

 private:
  int32_t AddBuffer(Buffer buffer) {
    buffer.movement = static_cast<int32_t>(b_.plan().movements.size() - 1);
    b_.plan().buffers.push_back(buffer);
    return static_cast<int32_t>(b_.plan().buffers.size() - 1);
  }

  int64_t ExternalBytes(const Piece& piece) const {
    if (!external_ || piece.count == 0) return 0;
    int64_t bytes = 0;
    ForEachRun(b_.types(), piece.type, 1, kMaxMagnitude, [&](const mpifuzz::Run& run) {
      const Leaf& leaf = LeafOf(run.Basic());
      bytes += int64_t{run.bytes} / leaf.scalar_bytes * leaf.external_scalar_bytes;
    });
    return bytes * piece.count;
  }

  End Open(const Side& side, Buffer::Role role, std::vector<Data>& calls) {
    calls.clear();
    End end{.first_buffer = static_cast<int32_t>(b_.plan().buffers.size()),
            .buffers = static_cast<int32_t>(side.pieces.size()),
            .calls = calls};
    int64_t stream_start = 0;
    for (const Piece& piece : side.pieces) {
      const Operand type =
          side.join == Join::kNone ? handles_.Committed(piece.type) : handles_.Built(piece.type);
      const Bounds object = ObjectBounds(b_.types(), piece).value_or(Bounds{});
      const int32_t buffer = AddBuffer({.role = role,
                                        .piece = piece,
                                        .bytes = object.Extent(),
                                        .origin = -object.lower,
                                        .stream_start = stream_start,
                                        .salt = t_.salt + 37 * std::ssize(calls)});
      stream_start += piece.count * b_.types().ShapeOf(piece.type).bytes;
      b_.Add(Op::kPrepare, {BufferAt(buffer)});
      calls.push_back({BufferAt(buffer), Number(piece.count), type, ExternalBytes(piece)});
    }
    if (side.join != Join::kNone) JoinByAddress(end, side.join);
    return end;
  }

  void JoinByAddress(End& end, Join join) {
    const std::vector<Data>& pieces = end.calls;
    const Operand addresses = b_.DeclareArray("addresses", CType::kAint, end.buffers),
                  blocks = Number(end.buffers);
    int64_t external_bytes = 0;
    for (int i = 0; i < end.buffers; ++i) {
      b_.Call(Function::kGet_address, {pieces[i].buffer, AddressOf(ElementOf(addresses, i))});
      external_bytes += pieces[i].external_bytes;
    }
    end.joined = b_.Declare("absolute", CType::kDatatype, true);
    const Operand result = AddressOf(end.joined);
    const Operand lengths = b_.List(CType::kInt, pieces.size(), [&](size_t i) { return pieces[i].count; });
    if (join == Join::kStruct) {
      const Operand types =
          b_.List(CType::kDatatype, pieces.size(), [&](size_t i) { return pieces[i].type; });
      b_.Call(Function::kType_create_struct, {blocks, lengths, addresses, types, result});
    } else if (join == Join::kHindexed) {
      b_.Call(Function::kType_create_hindexed, {blocks, lengths, addresses, pieces[0].type, result});
    } else {
      b_.Call(Function::kType_create_hindexed_block,
              {blocks, pieces[0].count, addresses, pieces[0].type, result});
    }
    b_.Call(Function::kType_commit, {result});
    end.calls = {{Named(Constant::kBOTTOM), Number(1), end.joined, external_bytes}};
  }

  void Close(const End& end) {
    if (end.joined.kind != Operand::kNull) handles_.Free(end.joined);
  }

  void Verify(const End& end, Call blamed, Subject subject) {
    b_.Blame(blamed);
    for (int i = 0; i < end.buffers; ++i) b_.Add(Op::kVerify, {BufferAt(end.first_buffer + i)}, subject);
  }

  CType PositionType() const { return external_ ? AddressType(form_) : CountType(form_); }

  // The standard does not say how a pair type looks in external32.
  bool KnowsExternalBytes() const {
    return external_ && std::ranges::none_of(t_.from.pieces, [&](const Piece& p) {
             return b_.types().ShapeOf(p.type).has_pairs;
           });
  }

  // Asks how much room the data needs when packed, and allocates exactly that.
  Operand AllocatePacked(End& end) {
    const Operand room = b_.Declare("room", PositionType());
    const bool sums = end.calls.size() > 1 || t_.position != 0;
    const Operand size = sums ? b_.Declare("size", PositionType()) : room;
    if (sums) b_.Add(Op::kSet, {room, Number(t_.position)});
    for (const Data& data : end.calls) {
      if (external_) {
        b_.Call(Function::kPack_external_size, form_, {kExternal32, data.count, data.type, AddressOf(size)});
      } else {
        b_.Call(Function::kPack_size, form_, {data.count, data.type, comm_, AddressOf(size)});
      }
      b_.Add(Op::kExpectRange,
             {size, Number(KnowsExternalBytes() ? data.external_bytes : 0), Number(INT64_MAX)},
             Subject::kPackSize);
      if (sums) b_.Add(Op::kAdd, {room, size});
    }
    end.packed = AddBuffer({.role = Buffer::kPacked});
    b_.Add(Op::kPrepare, {BufferAt(end.packed), room});
    return room;
  }

  void Pack(End& end) {
    const Operand room = AllocatePacked(end), packed = BufferAt(end.packed);
    const Operand position = end.packed_bytes = b_.Declare("position", PositionType());
    b_.Add(Op::kSet, {position, Number(t_.position)});
    int64_t external_end = t_.position;
    for (const Data& data : end.calls) {
      if (external_) {
        b_.Call(Function::kPack_external, form_,
                {kExternal32, data.buffer, data.count, data.type, packed, room, AddressOf(position)});
      } else {
        b_.Call(Function::kPack, form_,
                {data.buffer, data.count, data.type, packed, room, AddressOf(position), comm_});
      }
      if (KnowsExternalBytes())
        b_.Expect(Subject::kPosition, position, Number(external_end += data.external_bytes));
      b_.Add(Op::kExpectRange, {position, Number(t_.position), room}, Subject::kPosition);
    }
    b_.Add(Op::kVerify, {packed, Number(KnowsExternalBytes())}, Subject::kData);
  }

  void Unpack(const End& end) {
    const Operand packed = BufferAt(end.packed), position = b_.Declare("unpacked", PositionType());
    b_.Add(Op::kSet, {position, Number(t_.position)});
    for (const Data& data : end.calls) {
      if (external_) {
        b_.Call(
            Function::kUnpack_external, form_,
            {kExternal32, packed, end.packed_bytes, AddressOf(position), data.buffer, data.count, data.type});
      } else {
        b_.Call(Function::kUnpack, form_,
                {packed, end.packed_bytes, AddressOf(position), data.buffer, data.count, data.type, comm_});
      }
    }
    b_.Expect(Subject::kPosition, position, end.packed_bytes);
  }

  // Runs on the receiver's rank before and after. Gives the call that sends.
  Call Exchange(const End& from, End& into) {
    const Operand as_packed = Named(Constant::kPACKED);
    const Data sent =
        t_.from.packed ? Data{BufferAt(from.packed), from.packed_bytes, as_packed} : from.calls[0];
    Data received = into.calls[0];
    if (t_.into.packed) {
      const Operand room = AllocatePacked(into);
      received = {BufferAt(into.packed), room, as_packed};
    }
    const Operand source = Number(t_.comm_self ? 0 : t_.sender), tag = Number(b_.step % 32768);
    status_ = b_.Declare("status", CType::kStatus);
    const auto [sender, receiver] = SendAndReceive(sent, received, source, tag);
    b_.rank = static_cast<int>(t_.receiver);
    b_.Blame(receiver);
    b_.Expect(Subject::kStatus, Retagged(status_, Operand::kSource), source);
    b_.Expect(Subject::kStatus, Retagged(status_, Operand::kTag), tag);
    if (t_.into.packed) {
      b_.Add(Op::kVerify, {received.buffer, Number(0)}, Subject::kData);
      into.packed_bytes = b_.Declare("received", CountType(form_));
      b_.Call(Function::kGet_count, form_, {AddressOf(status_), as_packed, AddressOf(into.packed_bytes)});
      b_.Add(Op::kExpectRange, {into.packed_bytes, Number(0), received.count}, Subject::kPosition);
    }
    return sender;
  }

  // No order here relies on buffering, not even for a message to the sender itself.
  std::pair<Call, Call> SendAndReceive(const Data& sent, const Data& received, Operand source, Operand tag) {
    const Operand target = Number(t_.comm_self ? 0 : t_.receiver), status = AddressOf(status_);
    const bool to_self = t_.sender == t_.receiver;
    if (to_self && t_.mode == Mode::kPlain) {
      b_.Call(Function::kSendrecv, form_,
              {sent.buffer, sent.count, sent.type, target, tag, received.buffer, received.count,
               received.type, source, tag, comm_, status});
      return {b_.last_call(), b_.last_call()};
    }
    const bool posts_receive = t_.mode == Mode::kIrecv || (to_self && t_.mode == Mode::kSynchronous);
    const bool posts_send = t_.mode == Mode::kIsend;
    const Operand request =
        posts_receive || posts_send ? AddressOf(b_.Declare("request", CType::kRequest)) : Operand{};
    if (posts_receive)
      b_.Call(Function::kIrecv, form_,
              {received.buffer, received.count, received.type, source, tag, comm_, request});

    b_.rank = static_cast<int>(t_.sender);
    if (posts_send) {
      b_.Call(Function::kIsend, form_, {sent.buffer, sent.count, sent.type, target, tag, comm_, request});
    } else {
      const Function send = t_.mode == Mode::kSynchronous ? Function::kSsend : Function::kSend;
      b_.Call(send, form_, {sent.buffer, sent.count, sent.type, target, tag, comm_});
    }
    const Call sender = b_.last_call();

    b_.rank = static_cast<int>(t_.receiver);
    if (posts_receive) {
      b_.Call(Function::kWait, {request, status});
    } else {
      b_.Call(Function::kRecv, form_,
              {received.buffer, received.count, received.type, source, tag, comm_, status});
    }
    b_.rank = static_cast<int>(t_.sender);
    if (posts_send) b_.Call(Function::kWait, {request, Named(Constant::kSTATUS_IGNORE)});
    return {sender, {posts_receive ? Function::kIrecv : Function::kRecv, form_}};
  }

  Builder& b_;
  Handles& handles_;
  const Transfer& t_;
  const Form form_;
  const bool external_;
  const Operand comm_;
  Operand status_;
};

}  // namespace

void LowerTransfer(Builder& builder, Handles& handles, const Transfer& transfer) {
  TransferLowering(builder, handles, transfer).Run();
}

}  // namespace mpifuzz
