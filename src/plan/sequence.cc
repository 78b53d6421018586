#include "src/plan/sequence.h"

#include "src/plan/collective_part.h"
#include "src/plan/file_part.h"
#include "src/plan/messages.h"
#include "src/plan/one_sided_part.h"

namespace mpifuzz {

void Sequence::Run(const Operation& step, auto make_part) {
  if (step.unstarted) {
    Requests unstarted(state_.builder);
    const std::unique_ptr<OperationPart> part = make_part(unstarted);
    part->Open();
    unstarted.FreePersistent();
    part->Close();
  }
  Requests own(state_.builder);
  if (step.pending && !pending_requests_) pending_requests_ = std::make_unique<Requests>(state_.builder);
  Requests& requests = step.pending ? *pending_requests_ : own;
  requests.Pad(step.completion);
  std::unique_ptr<OperationPart> part = make_part(requests);
  part->Open();
  for (int64_t round = 0; round < step.rounds; ++round) {
    part->Start(round);
    if (round + 1 == step.rounds) part->FreeEarly();
    if (step.pending) return pending_.push_back({std::move(part), state_.builder.step});
    if (!requests.empty()) requests.Complete(step.completion);
    part->Check();
  }
  requests.FreePersistent();
  part->Close();
}

void Sequence::Lower(const Messages& step) {
  const auto make = step.Partitioned() ? PartitionedMessages
                    : step.Combined()  ? CombinedMessages
                                       : SeparateMessages;
  Run(step, [&](Requests& requests) { return make(state_, step, requests); });
}

void Sequence::Lower(const Collective& step) {
  Run(step, [&](Requests& requests) { return CollectivePart(state_, step, requests); });
}

void Sequence::Lower(const OneSided& step) {
  Run(step, [&](Requests& requests) { return OneSidedPart(state_, step, requests); });
}

void Sequence::Lower(const FileAccess& step) {
  Run(step, [&](Requests& requests) { return FilePart(state_, step, requests); });
}

void Sequence::Lower(const Complete& step) {
  Builder& b = state_.builder;
  const std::unique_ptr<Requests> requests =
      pending_requests_ ? std::move(pending_requests_) : std::make_unique<Requests>(b);
  const int own_step = b.step;
  requests->Pad(step.completion);
  requests->Complete(step.completion);
  for (const Pending& pending : pending_) {
    b.step = pending.step;
    pending.part->Check();
  }
  b.step = own_step;
  requests->FreePersistent();
  for (const Pending& pending : pending_) pending.part->Close();
  pending_.clear();
}

}  // namespace mpifuzz
