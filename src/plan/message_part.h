// One rank's messages in a step: their buffers, and the checks of what arrived. Subclasses make the calls.
#pragma once

#include "src/case/traffic.h"
#include "src/case/workload.h"
#include "src/plan/operation_part.h"

namespace mpifuzz {

class MessagePart : public OperationPart {
 public:
  MessagePart(ProgramState& state, const Messages& step, Requests& requests);

  void Check() override;

 protected:
  // Fills the buffers for a round.
  void Fill(int64_t round);

  // The arguments for outgoing_[i] and for incoming_[i].
  Data Sent(int i);
  Data Received(int i);
  Operand PeerOf(int rank) const {
    return MemberOperand(rank == kNoRank ? kNoRank : groups_.seats[rank].member);
  }
  Operand TagOf(const Message& message) const { return Number(tag_ + TagClass(message) * state_.tag_stride); }
  Operand SourceWanted(const Message& message) const;
  Operand TagWanted(const Message& message) const {
    return step_.any_tag ? Named(Constant::kANY_TAG) : TagOf(message);
  }
  int TagClass(const Message& message) const;

  // Where the status of incoming_[i] will be. Those of calls that leave no request are in an array apart.
  void KeepStatusesAt(int first_request) { first_status_ = requests_.Status(first_request); }
  Operand StatusOf(int i);
  Operand StatusArgument(int i) {
    return step_.completion.ignore_status ? Named(Constant::kSTATUS_IGNORE) : AddressOf(StatusOf(i));
  }
  void ExpectStatus(Operand status, const Message& message, bool source_known);

  // Posts the receives that no message matches, and cancels them.
  void PostUnmatched();
  void CancelUnmatched();

  int sends() const { return static_cast<int>(outgoing_.size()); }
  int receives() const { return static_cast<int>(incoming_.size()); }

  const Messages& step_;
  const std::vector<Message> messages_;       // Of all ranks.
  std::vector<Message> outgoing_, incoming_;  // In the order in which they are started.
  Call sending_, receiving_;                  // To blame.

 private:
  void PairUp();
  void OrderReceives();
  const Piece& SentLayout(int rank) const {
    return Operation::LayoutOf(step_.Replaces() ? step_.into : step_.from, rank);
  }
  const Piece& ReceivedLayout() const { return Operation::LayoutOf(step_.into, b_.rank); }
  Placed SentAt(const Message& message) const;
  Placed ReceivedAt(int i) const;
  Data DataAt(const Side& side, const Placed& at, bool bottom, std::vector<Operand>& absolute, int i);

  const Slot send_slot_, receive_slot_;
  bool sorts_ =
      false;  // Messages from several sources may arrive in any order, and are sorted before the checks.
  Operand first_status_ = kNullPointer;
  int first_unmatched_ = 0, unmatched_ = 0;
  std::vector<Operand> absolute_sent_, absolute_received_;  // The types for MPI_BOTTOM, once made.
};

}  // namespace mpifuzz
