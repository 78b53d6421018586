#include <set>

#include "src/plan/message_part.h"
#include "src/plan/messages.h"

namespace mpifuzz {
namespace {

using enum Function;

class Separate : public MessagePart {
 public:
  using MessagePart::MessagePart;

  void Open() override {
    const bool leave_requests = step_.ReceivesReturn() || step_.receive == Receiving::kImrecv;
    first_receive_ = requests_.Reserve(leave_requests ? receives() : 0, PersistentReceives());
    if (leave_requests && receives() > 0) KeepStatusesAt(first_receive_);
    send_requests_ = !step_.SendsLeaveRequests() ? 0
                     : step_.pool != 0           ? static_cast<int>(std::min<int64_t>(step_.pool, sends()))
                                                 : sends();
    first_send_ = requests_.Reserve(send_requests_, PersistentSends());
    if (step_.mode == SendMode::kBuffered && sends() > 0) Attach();
    if (!PersistentSends() && !PersistentReceives()) return;
    Fill(-1);
    for (int i = 0; PersistentReceives() && i < receives(); ++i)
      CallReceive(kRecv_init, i, AddressOf(requests_.Handle(first_receive_ + i)));
    for (int i = 0; PersistentSends() && i < sends(); ++i)
      CallSend(Sending::kPersistent, i, AddressOf(requests_.Handle(first_send_ + i)));
    TestInactive();
  }

  void Start(int64_t round) override {
    frees_requests_ = step_.free_requests && (!PersistentSends() || round + 1 == step_.rounds);
    Fill(round);
    PostUnmatched();
    if (step_.InLockstep()) {
      GoInLockstep();
    } else if (step_.ReceivesReturn() && step_.post != Posting::kLate) {
      StartReceives();
      if (step_.post == Posting::kEarly) SynchronizeAfter(incoming_, &Message::sender, first_receive_);
      StartSends();
    } else {
      StartSends();
      const bool must_wait = step_.mode == SendMode::kSynchronous && !frees_requests_;
      if (step_.post == Posting::kLate)
        SynchronizeAfter(must_wait ? outgoing_ : std::vector<Message>(), &Message::receiver, first_send_);
      StartReceives();
    }
    CancelUnmatched();
  }

  void Check() override {
    MessagePart::Check();
    for (int i = 0; !step_.completion.ignore_status && !frees_requests_ && i < send_requests_; ++i) {
      ExpectCancelled(b_, requests_.Status(first_send_ + i), false);
    }
    TestInactive();
  }

  void Close() override {
    if (attached_ != Buffer::kNone) Detach();
    MessagePart::Close();
  }

 private:
  bool PersistentSends() const { return step_.send == Sending::kPersistent; }
  bool PersistentReceives() const { return step_.receive == Receiving::kPersistent; }

  void TestInactive() {
    if (!step_.test_inactive) return;
    if (PersistentReceives() && receives() > 0) requests_.ExpectInactive(first_receive_);
    if (PersistentSends() && sends() > 0 && !frees_requests_) requests_.ExpectInactive(first_send_);
  }

  // Room for every message of every round, since the library need not reuse any (MPI 4.1, 3.6.1).
  void Attach() {
    const Piece& layout = Operation::LayoutOf(step_.from, b_.rank);
    room_ = b_.Declare("room", CType::kInt);
    const Operand type = TypeOf(layout);
    b_.Call(kPack_size, Number(layout.count), type, comm_, AddressOf(room_));
    b_.Check(Op::kExpectRange, Subject::kPackSize, room_, Number(0), Number(INT64_MAX));
    b_.Add(Op::kAdd, room_, Named(Constant::kBSEND_OVERHEAD));
    if (sends() * step_.rounds > 1) b_.Add(Op::kMultiply, room_, Number(sends() * step_.rounds));
    attached_ = b_.AddBuffer({.role = Buffer::kAttached});
    b_.Add(Op::kPrepare, BufferAt(attached_), room_);
    b_.Call(kBuffer_attach, BufferAt(attached_), room_);
  }

  void Detach() {
    const Operand address = b_.Declare("detached", CType::kPointer), size = b_.Declare("size", CType::kInt);
    b_.Call(kBuffer_detach, AddressOf(address), AddressOf(size));
    b_.Expect(Subject::kAttached, size, room_);
    b_.Expect(Subject::kAttached, address, BufferAt(attached_));
    b_.Check(Op::kVerify, Subject::kData, BufferAt(attached_), Number(0));
  }

  // Until the barrier no peer starts its side, so the requests with a real peer must still be incomplete.
  void SynchronizeAfter(const std::vector<Message>& started, int Message::* peer, int first_request) {
    const auto is_real = [&](const Message& message) { return message.*peer != kNoRank; };
    const auto first = std::ranges::find_if(started, is_real),
               end = std::find_if_not(first, started.end(), is_real);
    requests_.ExpectNoneComplete(first_request + static_cast<int>(first - started.begin()),
                                 static_cast<int>(end - first), step_.completion.by);
    Synchronize();
  }

  // `last` is nothing or a request.
  void CallSend(Sending how, int i, auto... last) {
    const Data data = Sent(i);
    b_.Call(kSend + (3 * static_cast<int>(step_.mode) + static_cast<int>(how)), form_, data.buffer,
            data.count, data.type, PeerOf(outgoing_[i].receiver), TagOf(outgoing_[i]), comm_, last...);
    sending_ = b_.last_call();
  }

  void CallReceive(Function function, int i, Operand last) {
    CallReceive(function, i, SourceWanted(incoming_[i]), TagWanted(incoming_[i]), last);
  }
  void CallReceive(Function function, int i, Operand source, Operand tag, Operand last) {
    const Data data = Received(i);
    b_.Call(function, form_, data.buffer, data.count, data.type, source, tag, comm_, last);
    receiving_ = b_.last_call();
  }

  // MPI_Startall starts its requests in any order, so one call takes only those that cannot compete.
  void StartPersistent(const std::vector<Message>& messages, int Message::* peer, int first_request,
                       bool any_peer) {
    std::set<std::pair<int, int>> taken;
    int first = 0;
    for (int i = 0; i <= std::ssize(messages); ++i) {
      const auto key = [&] {
        return std::pair(any_peer ? 0 : messages[i].*peer, step_.any_tag ? 0 : TagClass(messages[i]));
      };
      if (i < std::ssize(messages) && (!step_.startall || taken.insert(key()).second)) continue;
      requests_.Start(first_request + first, i - first, step_.startall);
      first = i;
      if (i < std::ssize(messages)) taken = {key()};
    }
  }

  void StartSends() {
    if (PersistentSends()) StartPersistent(outgoing_, &Message::receiver, first_send_, false);
    for (int i = 0; i < sends(); ++i) {
      if (step_.send == Sending::kBlocking) {
        CallSend(Sending::kBlocking, i);
      } else if (i >= send_requests_) {
        CallSend(Sending::kNonblocking, i,
                 AddressOf(requests_.Recycle(first_send_, send_requests_, step_.completion.by)));
      } else if (!PersistentSends()) {
        CallSend(Sending::kNonblocking, i, AddressOf(requests_.Handle(first_send_ + i)));
        requests_.Activate(first_send_ + i);
      }
      if (frees_requests_) requests_.Free(first_send_ + i);
    }
  }

  void StartReceives() {
    if (PersistentReceives())
      return StartPersistent(incoming_, &Message::sender, first_receive_, step_.any_source);
    for (int i = 0; i < receives(); ++i) Receive(i);
  }

  void GoInLockstep() {
    int sent = 0, received = 0;
    for (const Message& message : messages_) {
      if (message.sender == b_.rank && message.receiver == b_.rank) {
        // A blocking send to oneself would rely on buffering.
        if (own_request_.kind == Operand::kNull) own_request_ = b_.Declare("request", CType::kRequest);
        CallSend(Sending::kNonblocking, sent++, AddressOf(own_request_));
        Receive(received++);
        b_.Call(kWait, AddressOf(own_request_), Named(Constant::kSTATUS_IGNORE));
      } else if (message.sender == b_.rank) {
        CallSend(Sending::kBlocking, sent++);
      } else if (message.receiver == b_.rank) {
        Receive(received++);
      }
    }
  }

  void Receive(int i) {
    switch (step_.receive) {
      case Receiving::kBlocking:
        return CallReceive(kRecv, i, StatusArgument(i));
      case Receiving::kProbe:
      case Receiving::kIprobe:
        return ProbeAndReceive(i);
      case Receiving::kCancel:
        return CancelAndReceive(i);
      case Receiving::kNonblocking:
        CallReceive(kIrecv, i, AddressOf(requests_.Handle(first_receive_ + i)));
        return requests_.Activate(first_receive_ + i);
      default:
        return MatchAndReceive(i);
    }
  }

  void DeclareScratch() {
    if (flag_.kind != Operand::kNull) return;
    flag_ = b_.Declare("flag", CType::kInt);
    probed_ = b_.Declare("probed", CType::kStatus);
    message_ = b_.Declare("message", CType::kMessage);
    cancelled_request_ = b_.Declare("request", CType::kRequest);
  }

  void ProbeAndReceive(int i) {
    DeclareScratch();
    const Operand source = SourceWanted(incoming_[i]), tag = TagWanted(incoming_[i]);
    if (step_.receive == Receiving::kProbe) {
      b_.Call(kProbe, source, tag, comm_, AddressOf(probed_));
    } else {
      b_.Poll(flag_, [&] { b_.Call(kIprobe, source, tag, comm_, AddressOf(flag_), AddressOf(probed_)); });
    }
    ExpectStatus(probed_, incoming_[i], false);
    CallReceive(kRecv, i, step_.any_source ? Retagged(probed_, Operand::kSource) : source,
                step_.any_tag ? Retagged(probed_, Operand::kTag) : tag, StatusArgument(i));
  }

  void MatchAndReceive(int i) {
    DeclareScratch();
    const Operand source = SourceWanted(incoming_[i]), tag = TagWanted(incoming_[i]);
    if (step_.receive == Receiving::kImprobe) {
      b_.Poll(flag_, [&] {
        b_.Call(kImprobe, source, tag, comm_, AddressOf(flag_), AddressOf(message_), AddressOf(probed_));
      });
    } else {
      b_.Call(kMprobe, source, tag, comm_, AddressOf(message_), AddressOf(probed_));
    }
    b_.Check(incoming_[i].sender == kNoRank ? Op::kExpectOneOf : Op::kExpectOther, Subject::kRequest,
             message_, Named(Constant::kMESSAGE_NO_PROC));
    ExpectStatus(probed_, incoming_[i], false);
    const Data data = Received(i);
    if (step_.receive == Receiving::kImrecv) {
      b_.Call(kImrecv, form_, data.buffer, data.count, data.type, AddressOf(message_),
              AddressOf(requests_.Handle(first_receive_ + i)));
      requests_.Activate(first_receive_ + i);
    } else {
      b_.Call(kMrecv, form_, data.buffer, data.count, data.type, AddressOf(message_), StatusArgument(i));
    }
    receiving_ = b_.last_call();
    b_.Expect(Subject::kHandle, message_, Named(Constant::kMESSAGE_NULL));
  }

  // The cancel races with the message. If it wins, the message is still there for another receive.
  void CancelAndReceive(int i) {
    DeclareScratch();
    CallReceive(kIrecv, i, AddressOf(cancelled_request_));
    b_.Call(kCancel, AddressOf(cancelled_request_));
    b_.Call(kWait, AddressOf(cancelled_request_), AddressOf(StatusOf(i)));
    b_.Call(kTest_cancelled, AddressOf(StatusOf(i)), AddressOf(flag_));
    b_.If(flag_, true, [&] { CallReceive(kRecv, i, AddressOf(StatusOf(i))); });
    receiving_ = {kCancel};
  }

  int first_receive_ = 0, first_send_ = 0, send_requests_ = 0;
  bool frees_requests_ = false;
  int32_t attached_ = Buffer::kNone;
  Operand room_, probed_, message_, cancelled_request_, flag_ = kNullPointer, own_request_ = kNullPointer;
};

}  // namespace

std::unique_ptr<OperationPart> SeparateMessages(ProgramState& state, const Messages& step,
                                                Requests& requests) {
  return std::make_unique<Separate>(state, step, requests);
}

}  // namespace mpifuzz
