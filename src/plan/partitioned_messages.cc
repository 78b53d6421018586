#include <numeric>

#include "src/plan/message_part.h"
#include "src/plan/messages.h"

namespace mpifuzz {
namespace {

using enum Function;

// Setting up a partitioned transfer takes several trips between the ranks.
constexpr int kTripsWithOneHeldBack = 12;

class Partitioned : public MessagePart {
 public:
  using MessagePart::MessagePart;

  void Open() override {
    first_receive_ = requests_.Reserve(receives(), true);
    first_send_ = requests_.Reserve(sends(), true);
    flag_ = b_.Declare("flag", CType::kInt);
    Fill(-1);
    for (int i = 0; i < receives(); ++i)
      Init(kPrecv_init, Received(i), step_.into_partitions, incoming_[i], incoming_[i].sender,
           first_receive_ + i);
    for (int i = 0; i < sends(); ++i)
      Init(kPsend_init, Sent(i), step_.partitions, outgoing_[i], outgoing_[i].receiver, first_send_ + i);
    receiving_ = {kPrecv_init};
    sending_ = {kPsend_init};
    TestInactive();
  }

  void Start(int64_t round) override {
    Fill(round);
    PostUnmatched();
    requests_.Start(first_receive_, receives() + sends(), step_.startall);
    Ranks order = ReadyingOrder();
    Ranks last;
    if (step_.post == Posting::kEarly) {
      last = {order.back()};
      order.pop_back();
    }
    MakeReady(order);
    if (!last.empty()) HoldBack(last[0]);
    MakeReady(last);
    if (step_.parrived) AwaitPartitions();
    CancelUnmatched();
  }

  void Check() override {
    MessagePart::Check();
    TestInactive();
  }

 private:
  void Init(Function function, const Data& data, int64_t partitions, const Message& message, int peer,
            int request) {
    b_.Call(function, data.buffer, Number(partitions), Number(data.count.value / partitions), data.type,
            PeerOf(peer), TagOf(message), comm_, Named(Constant::kINFO_NULL),
            AddressOf(requests_.Handle(request)));
  }

  void Arrived(Operand request, int64_t partition) {
    b_.Call(kParrived, request, Number(partition), AddressOf(flag_));
  }

  void ExpectArrived(Operand request) {
    b_.Aside([&] {
      Arrived(request, 0);
      b_.ExpectFlag(Subject::kCompletion, flag_, true);
    });
  }

  void TestInactive() {
    if (step_.parrived && step_.completion.nulls > 0) ExpectArrived(Named(Constant::kREQUEST_NULL));
    if (!step_.test_inactive) return;
    if (step_.parrived && receives() > 0) ExpectArrived(requests_.Handle(first_receive_));
    if (receives() + sends() > 0) requests_.ExpectInactive(first_receive_);
  }

  Ranks ReadyingOrder() const {
    Ranks order(step_.partitions);
    std::iota(order.begin(), order.end(), 0);
    if (step_.pready == Readying::kFalling) std::ranges::reverse(order);
    if (step_.pready == Readying::kShuffled || step_.pready == Readying::kList) {
      std::ranges::sort(
          order, {}, [&](int partition) { return std::pair(Scramble(step_.salt, partition, 0), partition); });
    }
    return order;
  }

  void MakeReady(const Ranks& partitions) {
    for (int i = 0; i < sends() && !partitions.empty(); ++i) {
      const Operand request = requests_.Handle(first_send_ + i);
      if (step_.pready == Readying::kRange) {
        b_.Call(kPready_range, Number(partitions.front()), Number(partitions.back()), request);
      } else if (step_.pready == Readying::kList) {
        b_.Call(kPready_list, Number(std::ssize(partitions)), b_.IntList(partitions), request);
      } else {
        for (const int partition : partitions) b_.Call(kPready, Number(partition), request);
      }
    }
  }

  // While one send partition is not ready, no receive partition that needs its last byte can have arrived.
  void HoldBack(int partition) {
    const bool has_data = BytesOf(b_.types(), step_.from[0]) > 0;
    const int64_t missing = ((partition + 1) * step_.into_partitions - 1) / step_.partitions;
    b_.Loop(kTripsWithOneHeldBack, [&] {
      for (int i = 0; i < sends(); ++i) {
        b_.Call(kRequest_get_status, requests_.Handle(first_send_ + i), AddressOf(flag_),
                Named(Constant::kSTATUS_IGNORE));
      }
      for (int i = 0; has_data && i < receives(); ++i) {
        if (incoming_[i].sender == kNoRank) continue;
        Arrived(requests_.Handle(first_receive_ + i), missing);
        b_.ExpectFlag(Subject::kTooEarly, flag_, false);
      }
      Synchronize();
    });
  }

  void AwaitPartitions() {
    for (int i = 0; i < receives(); ++i) {
      for (int64_t partition = 0; partition < step_.into_partitions; ++partition) {
        b_.Poll(flag_, [&] { Arrived(requests_.Handle(first_receive_ + i), partition); });
      }
    }
    // What has arrived may be read before the request completes, but the unmatched receives are still active.
    if (receives() > 0 && step_.cancelled == 0)
      b_.Check(Op::kVerify, Subject::kData, BufferAt(destination_.current), Number(0));
  }

  int first_receive_ = 0, first_send_ = 0;
  Operand flag_;
};

}  // namespace

std::unique_ptr<OperationPart> PartitionedMessages(ProgramState& state, const Messages& step,
                                                   Requests& requests) {
  return std::make_unique<Partitioned>(state, step, requests);
}

}  // namespace mpifuzz
