#include "src/executor/strand.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "src/executor/plain_files.h"
#include "src/executor/signals.h"
#include "src/executor/user_functions.h"

namespace mpifuzz {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

// Ending waits for the launcher, which may be short of processor time.
constexpr int kPatienceForEnding = 10;

[[gnu::noinline]] void SoilStack() {
  std::array<uint8_t, kSoiledStackBytes> junk;  // NOLINT(*-member-init)
  junk.fill(kVariablePoison);
  asm volatile("" : : "r"(junk.data()) : "memory");
}

char* AsPointer(int64_t word) { return reinterpret_cast<char*>(word); }
int64_t AsWord(const void* pointer) { return reinterpret_cast<int64_t>(pointer); }

}  // namespace

void Strand::Reset() {
  plan_ = running_.plan;
  slots_ = running_.frame.slots();
  place_ = -1;
  iteration_ = 0;
  in_vain_ = false;
  buffers_.Reset(*plan_);
}

inline int64_t Strand::IndexOf(const Operand& operand) const {
  if (operand.value >= 0) [[likely]]
    return operand.value;
  if (operand.value == kLoopIndex) return iteration_;
  const Frame::Slot& index = slots_[VariableOfIndex(operand.value)];
  return Load(index.address, index.width);
}

inline uint8_t* Strand::AddressOf(const Operand& operand) const {
  const Frame::Slot& slot = slots_[operand.ref];
  return slot.address + IndexOf(operand) * slot.width;
}

// A chain of tests, commonest first, predicts better than the jump table of a switch.
[[gnu::always_inline]] inline int64_t Strand::Evaluate(const Operand& operand) {
  const Operand::Kind kind = operand.kind;
  if (kind == Operand::kNumber) return operand.value;
  if (kind == Operand::kValue) return Load(AddressOf(operand), slots_[operand.ref].width);
  if (kind == Operand::kAddress || kind == Operand::kWholeArray) return AsWord(AddressOf(operand));
  if (kind == Operand::kBuffer) return AsWord(buffers_.Origin(operand.ref) + IndexOf(operand));
  if (kind == Operand::kConstant) return binding_.constants[operand.ref];
  return kind == Operand::kLeaf ? binding_.leaves[operand.ref].handle : EvaluateRare(operand);
}

int64_t Strand::EvaluateRare(const Operand& operand) {
  switch (operand.kind) {
    case Operand::kSource:
      return Load(AddressOf(operand) + binding_.source_offset, sizeof(int));
    case Operand::kTag:
      return Load(AddressOf(operand) + binding_.tag_offset, sizeof(int));
    case Operand::kList:
      Materialize(operand, running_.frame.RoomFor(operand));
      return AsWord(running_.frame.RoomFor(operand));
    case Operand::kMultiple:
      return operand.value * (iteration_ + 1);
    case Operand::kText:
      return AsWord(plan_->texts[operand.ref]);
    case Operand::kDecimal:
      return AsWord((text_ = std::to_string(operand.value)).c_str());
    case Operand::kPath:
      return AsWord((text_ = PathOfFile(running_.runs, operand.ref, operand.value)).c_str());
    case Operand::kFlags:
      return binding_.constants[operand.ref] | binding_.constants[operand.value];
    case Operand::kUserFunction:
      return AsWord(UserFunction(*plan_->types, TypeId{operand.ref}, operand.value != 0));
    default:
      return 0;
  }
}

void Strand::Materialize(const Operand& list, uint8_t* to) {
  const int width = running_.frame.WidthOf(list.list_type);
  for (const Operand& item : plan_->ItemsOf(list)) {
    Store(to, width, Evaluate(item));
    to += width;
  }
}

void Strand::MoveTo(int32_t place) {
  place_ = place;
  state_.place.store({place, plan_->ops[place].step}, kRelaxed);
}

[[gnu::always_inline]] inline void Strand::OutsideTurn(auto work) {
  if (running_.threaded) [[unlikely]]
    running_.turn.unlock();
  work();
  if (running_.threaded) [[unlikely]]
    running_.turn.lock();
}

Strand::Next Strand::RunOps(int32_t first, int32_t end) {
  for (int32_t place = first; place < end; ++place) {
    const Op& op = plan_->ops[place];
    place_ = place;
    state_.place.store({place, op.step}, kRelaxed);
    if (const Next next = op.HasBody() ? RunBody(op, place) : RunOp(op); next != Next::kGoOn) return next;
    if (op.HasBody()) place = plan_->After(place) - 1;
  }
  return Next::kGoOn;
}

Strand::Next Strand::RunBody(const Op& op, int32_t place) {
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  Next next = Next::kGoOn;
  const auto run = [&] { return (next = RunOps(place + 1, plan_->After(place))) == Next::kGoOn; };
  if (op.kind == Op::kLoop) {
    const int64_t times = Evaluate(operands[0]);
    for (iteration_ = 0; iteration_ < times && run();) ++iteration_;
  } else if (op.kind == Op::kPoll) {
    while (run() && Evaluate(operands[0]) == 0) {
      in_vain_ = true;
      state_.waited_steps |= uint64_t{1} << (op.step % 64);
      OutsideTurn(sched_yield);
    }
    in_vain_ = false;
    if (!running_.threaded) state_.in_call.store(false, kRelaxed);
  } else if (op.kind == Op::kUntil) {
    while (run() && Evaluate(operands[0]) != Evaluate(operands[1])) {
    }
  } else if ((Evaluate(operands[0]) != 0) == (operands[1].value != 0)) {
    run();
  }
  return next;
}

[[gnu::always_inline]] inline Strand::Next Strand::RunOp(const Op& op) {
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  switch (op.kind) {
    case Op::kCall:
      return Call(op);
    case Op::kVerify:
      return Verify(op);
    case Op::kExpectOneOf:
    case Op::kExpectOther:
    case Op::kExpectRange:
      return Check(op);
    case Op::kRemember:
      buffers_.Remember(operands[0].ref);
      return Next::kGoOn;
    case Op::kPrepare:
      if (buffers_.Prepare(operands[0].ref, operands.size() > 1 ? Evaluate(operands[1]) : 0))
        return Next::kGoOn;
      // The library may ask for more room than there is. That is allowed, so it is no failure.
      return plan_->ranks == 1 && !plan_->is_program ? Next::kAbandon : Next::kDie;
    case Op::kAssume:
      if (Evaluate(operands[0]) == Evaluate(operands[1])) return Next::kGoOn;
      ++state_.counters.inapplicable;
      return Next::kAbandon;
    case Op::kCopy:
      std::memcpy(AsPointer(Evaluate(operands[0])), AsPointer(Evaluate(operands[1])), operands[2].value);
      return Next::kGoOn;
    case Op::kSaveFile:
    case Op::kLoadFile:
    case Op::kRemoveFile:
      UseFile(op);
      return Next::kGoOn;
    case Op::kSortBySource:
      SortBySource(operands);
      return Next::kGoOn;
    default:
      Assign(op);
      return Next::kGoOn;
  }
}

void Strand::Assign(const Op& op) {
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  uint8_t* const to = AddressOf(operands[0]);
  const Variable& variable = plan_->variables[operands[0].ref];
  const int width = slots_[operands[0].ref].width;
  if (op.kind == Op::kFill) return Materialize(operands[1], to);
  if (op.kind == Op::kPoison) {
    std::memset(to, kVariablePoison, static_cast<size_t>(std::max(variable.length, 1)) * width);
  } else if (variable.type == CType::kStatus) {
    std::memcpy(to, AddressOf(operands[1]), width);
  } else {
    const uint64_t before = Load(to, width), value = Evaluate(operands[1]);
    Store(to, width,
          static_cast<int64_t>(op.kind == Op::kAdd        ? before + value
                               : op.kind == Op::kMultiply ? before * value
                                                          : value));
  }
}

void Strand::UseFile(const Op& op) {
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  const char* const path = AsPointer(Evaluate(operands[0]));
  if (op.kind == Op::kRemoveFile) return static_cast<void>(unlink(path));
  const std::span<uint8_t> image = buffers_.Object(operands[1].ref);
  if (op.kind == Op::kSaveFile) return SaveFile(path, image.first(operands[3].value), operands[2].value);
  std::ranges::fill(image, kBufferPoison);
  Store(AddressOf(operands[3]), sizeof(int64_t), LoadFile(path, image, operands[2].value));
}

void Strand::SortBySource(std::span<const Operand> operands) {
  const int64_t slots = operands[3].value;
  const int status_bytes = binding_.status_bytes;
  uint8_t* const statuses = AddressOf(operands[2]);
  std::vector<std::pair<int64_t, int64_t>> order;  // Source and slot.
  order.reserve(slots);
  for (int64_t slot = 0; slot < slots; ++slot)
    order.emplace_back(Load(statuses + slot * status_bytes + binding_.source_offset, sizeof(int)), slot);
  std::ranges::sort(order);
  const auto permute = [&](uint8_t* items, int64_t bytes) {
    const std::vector<uint8_t> before(items, items + slots * bytes);
    for (int64_t slot = 0; slot < slots; ++slot)
      std::copy_n(before.begin() + order[slot].second * bytes, bytes, items + slot * bytes);
  };
  permute(buffers_.Origin(operands[0].ref), operands[1].value);
  permute(statuses, status_bytes);
}

[[gnu::always_inline]] inline Strand::Next Strand::Check(const Op& op) {
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  const int64_t actual = Evaluate(operands[0]);
  const bool holds = op.kind == Op::kExpectRange
                         ? actual >= Evaluate(operands[1]) && actual <= Evaluate(operands[2])
                         : std::ranges::any_of(operands.subspan(1), [&](const Operand& o) {
                             return Evaluate(o) == actual;
                           }) == (op.kind == Op::kExpectOneOf);
  return holds ? Next::kGoOn : Mismatch(op, {.got = actual});
}

// A receive that fails but names its source has left no message behind, so the ranks need no restart.
bool Strand::TookItsMessage(const Op& op) {
  const Operand& status = plan_->OperandsOf(op).back();
  if ((op.call.function != Function::kRecv && op.call.function != Function::kSendrecv) ||
      status.kind != Operand::kAddress)
    return false;
  const int64_t source = Load(AddressOf(status) + binding_.source_offset, sizeof(int));
  return source >= 0 && source < plan_->ranks;
}

Strand::Next Strand::Call(const Op& op) {
  std::array<int64_t, 13> arguments;  // NOLINT(*-member-init): filled as far as the call reads.
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  for (size_t i = 0; i < operands.size(); ++i) arguments[i] = Evaluate(operands[i]);
  const int function = static_cast<int>(op.call.function), form = static_cast<int>(op.call.form);
  ++state_.counters.calls[function][form];
  if (!in_vain_) state_.progress.store(state_.progress.load(kRelaxed) + 1, kRelaxed);
  if (running_.soil_stack) SoilStack();
  if (op.call.function == Function::kFinalize) [[unlikely]]
    state_.patience = kPatienceForEnding;
  state_.in_call.store(true, kRelaxed);
  current_call = {&op, place_};
  int code = 0;
  OutsideTurn([&] { code = binding_.calls[function][form](arguments.data()); });
  // A poll that has just failed is as good as a call in progress, and so is another thread's.
  if (!in_vain_ && !running_.threaded) state_.in_call.store(false, kRelaxed);
  if (code == 0) return Next::kGoOn;

  const bool goes_on = plan_->ranks > 1 && !plan_->is_program && plan_->runs == 1 && TookItsMessage(op);
  Failure failure{
      .kind = Failure::kError,
      .fatal = !goes_on && (plan_->ranks > 1 || plan_->is_program || Communicates(op.call.function)),
      .got = code};
  binding_.describe_error(code, failure.error_text.data(), static_cast<int>(failure.error_text.size()));
  Report(failure);
  if (failure.fatal) return Next::kDie;
  if (goes_on) return Next::kGoOn;
  // A failed constructor may have left anything in its result, and a failed free may have freed.
  const Operand& result = operands.back();
  if (result.kind == Operand::kAddress && plan_->variables[result.ref].owned) {
    Store(AddressOf(result), binding_.type_bytes, kPoisonWord);
  }
  return Next::kAbandon;
}

Strand::Next Strand::Verify(const Op& op) {
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  const int32_t index = operands[0].ref;
  const Buffer& buffer = plan_->buffers[index];
  using enum Buffers::Against;
  const auto against = !buffer.SizedByLibrary()             ? kModel
                       : op.subject == Subject::kSourceKept ? kMemory
                       : operands[1].value != 0             ? kModel
                                                            : kGuardsOnly;
  if (const std::optional<Failure> wrong = buffers_.Verify(index, against)) return Mismatch(op, *wrong);
  // With a second operand it is a look at a buffer that will be checked again.
  if (operands.size() == 1) {
    state_.counters.transfers += buffer.transfers;
    state_.counters.payload_bytes += buffer.payload_bytes;
  }
  return Next::kGoOn;
}

// With peers waiting or requests in flight, the plan must be finished, or else all ranks must end.
Strand::Next Strand::Mismatch(const Op& op, Failure failure) {
  const bool can_leave = plan_->ranks == 1 && !plan_->is_program;
  // A request that completes too early is gone, and later calls count on it.
  failure.fatal = !can_leave && (SpoilsLaterCalls(op.subject) || (op.subject == Subject::kTooEarly &&
                                                                  op.call.function != Function::kParrived));
  // The peers would wait for this rank's next run.
  failure.fatal |= plan_->runs > 1 && plan_->ranks > 1;
  Report(failure);
  const Operand& actual = plan_->OperandsOf(op)[0];
  if (op.subject == Subject::kHandle) Store(AddressOf(actual), slots_[actual.ref].width, kPoisonWord);
  return failure.fatal ? Next::kDie : can_leave ? Next::kAbandon : Next::kGoOn;
}

void Strand::Report(Failure failure) {
  if (std::exchange(running_.failed, true) && !failure.fatal) return;
  if (plan_->writes_files) RequireRoomForFiles();
  failure.rank = binding_.rank;
  failure.op = place_;
  failure.step = place_ < 0 ? 0 : plan_->ops[place_].step;
  failure.case_index = state_.case_index.load(kRelaxed);
  failure.iteration = iteration_;
  state_.failures[state_.failure_count] = failure;
  ++state_.failure_count;
}

}  // namespace mpifuzz
