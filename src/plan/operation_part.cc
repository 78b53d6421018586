#include "src/plan/operation_part.h"

namespace mpifuzz {

using enum Function;

OperationPart::OperationPart(ProgramState& state, const Operation& step, Requests& requests)
    : state_(state),
      b_(state.builder),
      requests_(requests),
      groups_(state.communicators.Get(step.comm).groups),
      comm_(state.communicators.Get(step.comm).handle),
      seat_(groups_.seats[b_.rank]),
      form_(LargeForm(step.large)),
      tag_(b_.tag),
      source_{step.from_buffer},
      destination_{step.into_buffer},
      step_(step),
      first_filling_(static_cast<int32_t>(b_.plan().fillings.size())) {}

int64_t OperationPart::SaltOf(int rank, int64_t round) const {
  const bool made_early = round < 0;
  return step_.salt + 37 * int64_t{rank} + 5 * int64_t{tag_} + (made_early ? 200 : 11 * round);
}

void OperationPart::Prepare(Side& side, Buffer buffer) {
  Plan& plan = b_.plan();
  buffer.first_filling = std::exchange(first_filling_, static_cast<int32_t>(plan.fillings.size()));
  buffer.fillings = first_filling_ - buffer.first_filling;
  side.current = b_.AddBuffer(buffer);
  if (!side.Exists()) {
    side.first = side.number == 0 ? side.current
                                  : state_.numbered_buffers.emplace(side.number, side.current).first->second;
  }
  Buffer& first = plan.buffers[side.first];
  first.room = std::max(first.room, buffer.bytes);
  if (side.number != 0) first.scope.epoch = Scope::kWholeCase;
  if (side.first != side.current) plan.buffers[side.current].reuses = side.first;
  b_.Add(Op::kPrepare, BufferAt(side.current));
}

void OperationPart::Verify(const Side& side, Subject subject) {
  if (side.Exists()) b_.Check(Op::kVerify, subject, BufferAt(side.current));
}

Operand OperationPart::TypeOf(const Piece& layout) {
  if (step_.free_types && !IsLeaf(layout.type)) used_types_.push_back(layout.type);
  return state_.handles.Committed(layout.type);
}

Operand OperationPart::AbsoluteType(Operand address, const Piece& layout, int64_t count, bool repeated) {
  const Operand inner = TypeOf(layout), where = b_.Declare("address", CType::kAint);
  Operand type = b_.Declare("absolute", CType::kDatatype);
  b_.Call(kGet_address, address, AddressOf(where));
  b_.Call(kType_create_hindexed, Number(1), b_.IntList(std::array{count}), AddressOf(where), inner,
          AddressOf(type));
  if (repeated) {
    temporary_types_.push_back(type);
    const Operand unsized = std::exchange(type, b_.Declare("absolute", CType::kDatatype));
    b_.Call(kType_create_resized, unsized, where, Number(count * b_.types().ShapeOf(layout.type).Extent()),
            AddressOf(type));
  }
  b_.Call(kType_commit, AddressOf(type));
  temporary_types_.push_back(type);
  return type;
}

void OperationPart::FreeTemporaryTypes() {
  for (const Operand type : temporary_types_) state_.handles.Free(type);
  temporary_types_.clear();
}

void OperationPart::FreeEarly() {
  if (step_.free_comm) state_.communicators.Free(step_.comm);
  if (!step_.free_types || (used_types_.empty() && temporary_types_.empty())) return;
  FreeTemporaryTypes();
  for (const TypeId type : used_types_) state_.handles.Release(type);
  // Another type then takes the memory of one that is freed too soon.
  const Operand other = b_.Declare("other", CType::kDatatype);
  b_.Call(kType_vector, Number(3), Number(1), Number(5), state_.handles.Built(TypeId::kCHAR),
          AddressOf(other));
  b_.Call(kType_commit, AddressOf(other));
  temporary_types_.push_back(other);
}

void OperationPart::SynchronizeGroup() {
  const Call call = b_.last_call();
  if (OwnGroup().size() > 1) b_.Call(kBarrier, comm_);
  b_.Blame(call);
}

void OperationPart::Synchronize() {
  const Call call = b_.last_call();
  if (b_.plan().ranks > 1) b_.Call(kBarrier, state_.communicators.world());
  b_.Blame(call);
}

}  // namespace mpifuzz
