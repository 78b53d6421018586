// Lowers all of one transfer but the message itself: buffers, packing, unpacking and checks.
#pragma once

#include "src/plan/handles.h"

namespace mpifuzz {

// Data on its way from one rank to another, or to the same.
class Flow {
 public:
  // Fills the buffers and packs. `backwards` swaps the transfer's ranks.
  Flow(Builder& builder, Handles& handles, const Transfer& transfer, bool backwards = false);

  // Unpacks and checks. For a send, these are the calls that moved the message.
  void Finish(Call sending = {}, Call receiving = {});

  const int sender, receiver;
  const Form form;
  const Operand comm, source, target, tag;  // As the calls name them.
  Data sent, received;                      // For a send.
  Operand status;

 private:
  struct End {
    const Side& side;
    int32_t first_buffer = 0;
    Data joined{};       // If the side has a join.
    int32_t packed = 0;  // The buffer of packed bytes.
    Operand packed_bytes{};
  };

  void Open(End& end, Buffer::Role role);
  void JoinByAddress(End& end);
  void JoinEntries(End& end);
  int32_t AddBuffer(Buffer::Role role, const Piece& piece, int64_t stream_start, int64_t salt);

  // One call for each piece, or one for all if they are joined.
  static size_t CallsOf(const End& end) { return end.side.join == Join::kNone ? end.side.pieces.size() : 1; }
  Data DataOf(const End& end, size_t call);
  Data DataOfPiece(const End& end, size_t piece);

  Operand AllocatePacked(End& end);
  void Pack();
  void Unpack();
  void CheckReceipt();
  void VerifyAndClose(const End& end, Call blamed, Subject subject);

  bool External() const { return t_.verb == Carrier::kExternal32; }
  bool KnowsExternalBytes() const;
  CType PositionType() const { return External() ? AddressType(form) : CountType(form); }

  Builder& b_;
  Handles& handles_;
  const Transfer& t_;
  const int64_t salt_;
  const int32_t movement_;
  End from_, into_;
  Call packing_;
};

}  // namespace mpifuzz
