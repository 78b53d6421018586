#include "src/plan/message_part.h"

namespace mpifuzz {
namespace {

constexpr int kTagLimit = 32768;

}  // namespace

MessagePart::MessagePart(ProgramState& state, const Messages& step, Requests& requests)
    : OperationPart(state, step, requests),
      step_(step),
      messages_(MessagesOf(step, groups_)),
      send_slot_(SlotFor(b_.types(), step.Replaces() ? step.into : step.from)),
      receive_slot_(SlotFor(b_.types(), step.into)) {
  for (const Message& message : messages_) {
    if (message.sender == b_.rank) outgoing_.push_back(message);
    if (message.receiver == b_.rank) incoming_.push_back(message);
  }
  if (step.Combined()) PairUp();
  OrderReceives();
  unmatched_ = IsMember() ? static_cast<int>(step.cancelled) : 0;
  first_unmatched_ = requests_.Reserve(unmatched_, false);
}

// Gives each call both its halves, with MPI_PROC_NULL for a missing one.
void MessagePart::PairUp() {
  std::map<int, std::pair<Message, Message>> calls;
  const auto call_of = [&](int slot) -> auto& {
    return calls
        .try_emplace(slot, Message{.sender = b_.rank, .slot = slot},
                     Message{.receiver = b_.rank, .slot = slot})
        .first->second;
  };
  for (const Message& message : std::exchange(outgoing_, {})) call_of(message.slot).first = message;
  for (const Message& message : std::exchange(incoming_, {})) call_of(message.slot).second = message;
  for (const auto& [slot, call] : calls) {
    outgoing_.push_back(call.first);
    incoming_.push_back(call.second);
  }
}

void MessagePart::OrderReceives() {
  if (step_.tags == Tags::kFalling) {
    std::ranges::sort(incoming_, {},
                      [&](const Message& m) { return std::tuple(-TagClass(m), m.sequence, m.sender); });
  }
  if (!step_.any_source) return;
  const auto real =
      std::ranges::find_if(incoming_, [](const Message& message) { return message.sender != kNoRank; });
  sorts_ = std::any_of(real, incoming_.end(),
                       [&](const Message& m) { return m.sender != kNoRank && m.sender != real->sender; });
  if (!sorts_) return;
  std::ranges::sort(incoming_, {}, [&](const Message& m) {
    return std::pair(m.sender == kNoRank ? INT32_MAX : groups_.seats[m.sender].member, m.sequence);
  });
}

// The last class is for receives that nothing may match.
int MessagePart::TagClass(const Message& message) const {
  return step_.tags == Tags::kSame ? 0 : message.sequence % (kTagLimit / state_.tag_stride - 1);
}

Operand MessagePart::SourceWanted(const Message& message) const {
  return step_.any_source && message.sender != kNoRank ? Named(Constant::kANY_SOURCE)
                                                       : PeerOf(message.sender);
}

Placed MessagePart::SentAt(const Message& message) const {
  const Piece& layout = SentLayout(message.sender);
  return {message.slot * send_slot_.stride + send_slot_.origin, layout.type, layout.count};
}

Placed MessagePart::ReceivedAt(int i) const {
  const int slot = step_.Replaces() && i < receives() ? incoming_[i].slot : i;
  return {slot * receive_slot_.stride + receive_slot_.origin, ReceivedLayout().type, ReceivedLayout().count};
}

void MessagePart::Fill(int64_t round) {
  const Contents own{SaltOf(b_.rank, round)};
  const int64_t send_slots = outgoing_.empty() ? 0 : outgoing_.back().slot + 1;
  for (const Message& message : outgoing_) AddFilling({Filling::kOwn, SentAt(message)});
  if (send_slots > 0 && !step_.Replaces())
    Prepare(source_, {.role = Buffer::kSource, .bytes = send_slots * send_slot_.stride, .contents = own});
  Buffer buffer{.role = step_.Replaces() ? Buffer::kInPlace : Buffer::kDestination, .contents = own};
  for (int i = 0; i < receives(); ++i) {
    const Message& message = incoming_[i];
    if (message.sender == kNoRank) continue;
    AddFilling({Filling::kCopy, ReceivedAt(i), SentAt(message), {SaltOf(message.sender, round)}});
    ++buffer.transfers;
    buffer.payload_bytes += BytesOf(b_.types(), SentLayout(message.sender));
  }
  const int64_t slots = (step_.Replaces() ? send_slots : receives()) + unmatched_;
  buffer.bytes = slots * receive_slot_.stride;
  if (slots > 0) Prepare(destination_, buffer);
}

Data MessagePart::DataAt(const Side& side, const Placed& at, bool bottom, std::vector<Operand>& absolute,
                         int i) {
  const Piece layout{at.count, at.type};
  if (!bottom) return {BufferAt(side.current, at.offset), Number(at.count), TypeOf(layout)};
  absolute.resize(std::max<size_t>(absolute.size(), i + 1), kNullPointer);
  if (absolute[i].kind == Operand::kNull)
    absolute[i] = AbsoluteType(BufferAt(side.current, at.offset), layout, at.count, false);
  return {Named(Constant::kBOTTOM), Number(1), absolute[i]};
}

Data MessagePart::Sent(int i) {
  return DataAt(source_, SentAt(outgoing_[i]), step_.from_bottom, absolute_sent_, i);
}

Data MessagePart::Received(int i) {
  return DataAt(destination_, ReceivedAt(i), step_.into_bottom, absolute_received_, i);
}

Operand MessagePart::StatusOf(int i) {
  if (first_status_.kind == Operand::kNull)
    first_status_ = b_.DeclareArray("received", CType::kStatus, receives());
  return ElementOf(first_status_, first_status_.value + i);
}

void MessagePart::ExpectStatus(Operand status, const Message& message, bool source_known) {
  const bool null = message.sender == kNoRank;
  if (source_known || !sorts_ || null) {
    b_.Expect(Subject::kStatus, Retagged(status, Operand::kSource), PeerOf(message.sender));
    b_.Expect(Subject::kStatus, Retagged(status, Operand::kTag),
              null ? Named(Constant::kANY_TAG) : TagOf(message));
  }
  const int64_t bytes = null ? 0 : BytesOf(b_.types(), SentLayout(message.sender));
  const int64_t unit = b_.types().ShapeOf(ReceivedLayout().type).bytes;
  // The count must be asked with the receive's own type (MPI 4.1, 3.2.5).
  if (step_.into_bottom || (step_.free_types && !IsLeaf(ReceivedLayout().type))) return;
  const Call blamed = b_.last_call();
  const Operand type = state_.handles.Committed(ReceivedLayout().type);
  b_.Blame(blamed);
  b_.Aside([&] {
    const Operand count = b_.Scratch("count", CountType(form_));
    b_.Call(Function::kGet_count, form_, AddressOf(status), type, AddressOf(count));
    b_.Blame(blamed);
    b_.Expect(Subject::kStatus, count,
              bytes == 0          ? Number(0)
              : bytes % unit != 0 ? Named(Constant::kUNDEFINED)
                                  : Number(bytes / unit));
  });
}

void MessagePart::PostUnmatched() {
  const int unused_tag = tag_ + (kTagLimit / state_.tag_stride - 1) * state_.tag_stride;
  const int first_slot = step_.Replaces() && !outgoing_.empty() ? outgoing_.back().slot + 1 : receives();
  for (int i = 0; i < unmatched_; ++i) {
    const Operand address =
        BufferAt(destination_.current, (first_slot + i) * receive_slot_.stride + receive_slot_.origin);
    b_.Call(Function::kIrecv, form_, address, Number(ReceivedLayout().count), TypeOf(ReceivedLayout()),
            step_.any_source ? Named(Constant::kANY_SOURCE) : Number(0), Number(unused_tag), comm_,
            AddressOf(requests_.Handle(first_unmatched_ + i)));
    requests_.Activate(first_unmatched_ + i);
  }
}

void MessagePart::CancelUnmatched() {
  for (int i = 0; i < unmatched_; ++i)
    b_.Call(Function::kCancel, AddressOf(requests_.Handle(first_unmatched_ + i)));
}

void MessagePart::Check() {
  if (step_.free_requests || NeedsFence(step_, groups_)) Synchronize();
  const bool has_statuses = !step_.completion.ignore_status;
  b_.Blame({Function::kCancel});
  for (int i = 0; has_statuses && i < unmatched_; ++i)
    ExpectCancelled(b_, requests_.Status(first_unmatched_ + i), true);
  b_.Blame(receiving_);
  if (sorts_) {
    const int64_t real =
        std::ranges::count_if(incoming_, [](const Message& message) { return message.sender != kNoRank; });
    b_.Add(Op::kSortBySource, BufferAt(destination_.current), Number(receive_slot_.stride),
           AddressOf(StatusOf(0)), Number(real));
  }
  Verify(destination_, Subject::kData);
  for (int i = 0; has_statuses && !step_.Partitioned() && i < receives(); ++i) {
    ExpectStatus(StatusOf(i), incoming_[i], true);
    if (step_.ReceivesReturn()) ExpectCancelled(b_, StatusOf(i), false);
  }
  b_.Blame(sending_);
  Verify(source_, Subject::kSourceKept);
}

}  // namespace mpifuzz
