#include "src/plan/message_part.h"
#include "src/plan/messages.h"

namespace mpifuzz {
namespace {

class Combined : public MessagePart {
 public:
  using MessagePart::MessagePart;

  void Open() override {
    if (!LeavesRequests() || receives() == 0) return;
    first_request_ = requests_.Reserve(receives(), false);
    KeepStatusesAt(first_request_);
  }

  void Start(int64_t round) override {
    Fill(round);
    PostUnmatched();
    for (int i = 0; i < receives(); ++i) CallOnce(i);
    CancelUnmatched();
  }

 private:
  bool LeavesRequests() const { return step_.send >= Sending::kIsendrecv; }

  void CallOnce(int i) {
    const Function function =
        Function::kSendrecv + (static_cast<int>(step_.send) - static_cast<int>(Sending::kSendrecv));
    const Operand destination = PeerOf(outgoing_[i].receiver), send_tag = TagOf(outgoing_[i]);
    const Operand source = SourceWanted(incoming_[i]), tag = TagWanted(incoming_[i]);
    const Operand last =
        LeavesRequests() ? AddressOf(requests_.Handle(first_request_ + i)) : StatusArgument(i);
    const Data in = Received(i);
    if (step_.Replaces()) {
      b_.Call(function, form_, in.buffer, in.count, in.type, destination, send_tag, source, tag, comm_, last);
    } else {
      const Data out = Sent(i);
      b_.Call(function, form_, out.buffer, out.count, out.type, destination, send_tag, in.buffer, in.count,
              in.type, source, tag, comm_, last);
    }
    sending_ = receiving_ = b_.last_call();
    if (LeavesRequests()) requests_.Activate(first_request_ + i);
  }

  int first_request_ = 0;
};

}  // namespace

std::unique_ptr<OperationPart> CombinedMessages(ProgramState& state, const Messages& step,
                                                Requests& requests) {
  return std::make_unique<Combined>(state, step, requests);
}

}  // namespace mpifuzz
