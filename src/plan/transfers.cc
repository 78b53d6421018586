// The calls that move a message. No order here relies on buffering, not even for a message to the sender.
#include "src/plan/transfers.h"

#include "src/plan/flow.h"

namespace mpifuzz {
namespace {

Call SendAndReceive(Builder& b, const Flow& out, const Flow& in) {
  b.rank = out.sender;
  b.Call(Function::kSendrecv, out.form, out.sent.buffer, out.sent.count, out.sent.type, out.target, out.tag,
         in.received.buffer, in.received.count, in.received.type, in.source, in.tag, out.comm,
         AddressOf(in.status));
  return b.last_call();
}

// `last` is nothing, a request or a status.
Call Send(Builder& b, const Flow& flow, Function function, auto... last) {
  b.rank = flow.sender;
  b.Call(function, flow.form, flow.sent.buffer, flow.sent.count, flow.sent.type, flow.target, flow.tag,
         flow.comm, last...);
  return b.last_call();
}

Call Receive(Builder& b, const Flow& flow, Function function, Operand last) {
  b.rank = flow.receiver;
  b.Call(function, flow.form, flow.received.buffer, flow.received.count, flow.received.type, flow.source,
         flow.tag, flow.comm, last);
  return b.last_call();
}

void LowerMessage(Builder& b, Flow& flow, Mode mode) {
  const bool to_self = flow.sender == flow.receiver;
  const Function blocking_send = mode == Mode::kSynchronous ? Function::kSsend : Function::kSend;
  Call sending, receiving;
  if (mode == Mode::kPlain && to_self) {
    sending = receiving = SendAndReceive(b, flow, flow);
  } else if (mode == Mode::kIsend) {
    const Operand request = AddressOf(b.Declare("request", CType::kRequest));
    sending = Send(b, flow, Function::kIsend, request);
    receiving = Receive(b, flow, Function::kRecv, AddressOf(flow.status));
    b.rank = flow.sender;
    b.Call(Function::kWait, request, Named(Constant::kSTATUS_IGNORE));
  } else if (mode == Mode::kIrecv || to_self) {
    const Operand request = AddressOf(b.Declare("request", CType::kRequest));
    receiving = Receive(b, flow, Function::kIrecv, request);
    sending = Send(b, flow, blocking_send);
    b.rank = flow.receiver;
    b.Call(Function::kWait, request, AddressOf(flow.status));
  } else {
    sending = Send(b, flow, blocking_send);
    receiving = Receive(b, flow, Function::kRecv, AddressOf(flow.status));
  }
  flow.Finish(sending, receiving);
}

}  // namespace

void LowerTransfer(Builder& builder, Handles& handles, const Transfer& transfer) {
  Flow flow(builder, handles, transfer);
  if (transfer.verb != Carrier::kSend) return flow.Finish();
  if (transfer.mode != Mode::kExchange) return LowerMessage(builder, flow, transfer.mode);
  Flow back(builder, handles, transfer, true);
  const Call call = SendAndReceive(builder, flow, back);
  SendAndReceive(builder, back, flow);
  flow.Finish(call, call);
  back.Finish(call, call);
}

}  // namespace mpifuzz
