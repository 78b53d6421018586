#include "src/executor/interpreter.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace mpifuzz {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

int64_t Load(const uint8_t* from, int width) {
  int32_t narrow = 0;
  int64_t wide = 0;
  if (width == sizeof narrow) {
    std::memcpy(&narrow, from, sizeof narrow);
    return narrow;
  }
  std::memcpy(&wide, from, sizeof wide);
  return wide;
}

void Store(uint8_t* to, int width, int64_t value) {
  if (width == sizeof(int32_t)) {
    std::memcpy(to, &value, sizeof(int32_t));
  } else {
    std::memcpy(to, &value, sizeof value);
  }
}

[[gnu::noinline]] void SoilStack() {
  std::array<uint8_t, kSoiledStackBytes> junk;  // NOLINT(*-member-init)
  junk.fill(kVariablePoison);
  asm volatile("" : : "r"(junk.data()) : "memory");
}

int64_t AsWord(const void* pointer) { return reinterpret_cast<int64_t>(pointer); }

}  // namespace

Interpreter::Interpreter(const mpifuzz_binding& binding, RankState& state, FixedStorage& on_stack)
    : binding_(binding),
      state_(state),
      widths_{sizeof(int),        sizeof(int64_t),       sizeof(int64_t),
              binding.type_bytes, binding.request_bytes, binding.status_bytes},
      buffers_(on_stack) {}

inline uint8_t* Interpreter::AddressOf(const Operand& operand) const {
  const Slot& slot = slots_[operand.ref];
  return slot.address + (operand.value == kLoopIndex ? iteration_ : operand.value) * slot.width;
}

// A chain of tests, commonest first, predicts better than the jump table of a switch.
[[gnu::always_inline]] inline int64_t Interpreter::Evaluate(const Operand& operand) {
  const Operand::Kind kind = operand.kind;
  if (kind == Operand::kNumber) return operand.value;
  if (kind == Operand::kValue) return Load(AddressOf(operand), slots_[operand.ref].width);
  if (kind == Operand::kAddress || kind == Operand::kWholeArray) return AsWord(AddressOf(operand));
  if (kind == Operand::kBuffer) return AsWord(buffers_.Origin(operand.ref));
  if (kind == Operand::kConstant) return binding_.constants[operand.ref];
  return kind == Operand::kLeaf ? binding_.leaves[operand.ref].handle : EvaluateRare(operand);
}

bool Interpreter::Run(const Plan& plan, bool soil_stack) {
  soil_stack_ = soil_stack;
  plan_ = &plan;
  failed_ = false;
  iteration_ = 0;
  buffers_.Reset(plan);
  LayOutVariables();
  const Next next = RunOps(0, static_cast<int32_t>(plan.ops.size()));
  if (next == Next::kAbandon) FreeOwnedTypes();
  return next != Next::kDie;
}

void Interpreter::LayOutVariables() {
  const auto words_of = [this](const Variable& v) {
    return (static_cast<size_t>(std::max(v.length, 1)) * WidthOf(v.type) + 7) / 8;
  };
  size_t words = 0;
  for (const Variable& variable : plan_->variables) words += words_of(variable);
  // The spare words take a small overrun of the last array, which its checks then show.
  variables_.assign(words + 16, kPoisonWord);
  slots_.resize(plan_->variables.size());
  uint64_t* next = variables_.data();
  for (size_t i = 0; i < slots_.size(); next += words_of(plan_->variables[i++])) {
    slots_[i] = {reinterpret_cast<uint8_t*>(next), WidthOf(plan_->variables[i].type)};
  }
  if (lists_.size() < plan_->lists.size()) lists_.resize(plan_->lists.size());
}

void Interpreter::FreeOwnedTypes() {
  const int width = WidthOf(CType::kDatatype);
  const int64_t null = binding_.constants[static_cast<int>(Constant::kDATATYPE_NULL)];
  const int64_t unset = Load(reinterpret_cast<const uint8_t*>(&variables_.back()), width);
  for (int32_t i = 0; i < std::ssize(plan_->variables); ++i) {
    const Variable& variable = plan_->variables[i];
    for (int64_t at = 0; variable.owned && at < std::max(variable.length, 1); ++at) {
      const uint8_t* const slot = AddressOf({.ref = i, .value = at});
      const int64_t handle = Load(slot, width), argument = AsWord(slot);
      if (handle != null && handle != unset) binding_.calls[mpifuzz_Type_free][0](&argument);
    }
  }
}

Interpreter::Next Interpreter::RunOps(int32_t first, int32_t end) {
  for (int32_t i = first; i < end; ++i) {
    const Op& op = plan_->ops[i];
    state_.op.store(op.index, kRelaxed);
    if (op.kind != Op::kLoop) {
      if (const Next next = RunOp(op); next != Next::kGoOn) return next;
      continue;
    }
    const auto loop = plan_->OperandsOf(op);
    const auto body_end = static_cast<int32_t>(i + 1 + loop[1].value);
    for (iteration_ = 0; iteration_ < loop[0].value; ++iteration_) {
      if (const Next next = RunOps(i + 1, body_end); next != Next::kGoOn) return next;
    }
    i = body_end - 1;
  }
  return Next::kGoOn;
}

[[gnu::always_inline]] inline Interpreter::Next Interpreter::RunOp(const Op& op) {
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  switch (op.kind) {
    case Op::kCall:
      return Call(op);
    case Op::kVerify:
      return Verify(op);
    case Op::kRemember:
      buffers_.Remember(operands[0].ref);
      return Next::kGoOn;
    case Op::kPrepare:
      if (buffers_.Prepare(operands[0].ref, op.step, operands.size() > 1 ? Evaluate(operands[1]) : 0))
        return Next::kGoOn;
      // The library may ask for more room than there is. That is allowed, so it is no failure.
      return plan_->ranks == 1 ? Next::kAbandon : Next::kDie;
    case Op::kSet:
    case Op::kAdd: {
      const uint64_t before = op.kind == Op::kAdd ? Evaluate(operands[0]) : 0;
      Store(AddressOf(operands[0]), slots_[operands[0].ref].width,
            static_cast<int64_t>(before + Evaluate(operands[1])));
      return Next::kGoOn;
    }
    case Op::kAssume:
      if (Evaluate(operands[0]) == Evaluate(operands[1])) return Next::kGoOn;
      ++state_.counters.inapplicable;
      return Next::kAbandon;
    default:
      break;
  }
  const int64_t actual = Evaluate(operands[0]);
  const bool holds =
      op.kind == Op::kExpectRange
          ? actual >= Evaluate(operands[1]) && actual <= Evaluate(operands[2])
          : std::ranges::any_of(operands.subspan(1), [&](const Operand& o) { return Evaluate(o) == actual; });
  return holds ? Next::kGoOn : Mismatch(op, {.got = actual});
}

Interpreter::Next Interpreter::Call(const Op& op) {
  std::array<int64_t, 12> arguments;  // NOLINT(*-member-init): filled as far as the call reads.
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  for (size_t i = 0; i < operands.size(); ++i) arguments[i] = Evaluate(operands[i]);
  const int function = static_cast<int>(op.call.function), form = static_cast<int>(op.call.form);
  ++state_.counters.calls[function][form];
  state_.progress.store(state_.progress.load(kRelaxed) + 1, kRelaxed);
  if (soil_stack_) SoilStack();
  state_.in_call.store(true, kRelaxed);
  const int code = binding_.calls[function][form](arguments.data());
  state_.in_call.store(false, kRelaxed);
  if (code == 0) return Next::kGoOn;

  Failure failure{
      .kind = Failure::kError, .fatal = plan_->ranks > 1 || Communicates(op.call.function), .got = code};
  binding_.describe_error(code, failure.error_text.data(), static_cast<int>(failure.error_text.size()));
  Report(failure);
  if (failure.fatal) return Next::kDie;
  // A failed constructor may have left anything in its result, and a failed free may have freed.
  const Operand& result = plan_->OperandsOf(op).back();
  if (result.kind == Operand::kAddress && plan_->variables[result.ref].owned) {
    Store(AddressOf(result), WidthOf(CType::kDatatype), kPoisonWord);
  }
  return Next::kAbandon;
}

Interpreter::Next Interpreter::Verify(const Op& op) {
  const std::span<const Operand> operands = plan_->OperandsOf(op);
  const int32_t index = operands[0].ref;
  const Buffer& buffer = plan_->buffers[index];
  using enum Buffers::Against;
  const auto against = buffer.role != Buffer::kPacked       ? kModel
                       : op.subject == Subject::kSourceKept ? kMemory
                       : operands[1].value != 0             ? kModel
                                                            : kGuardsOnly;
  if (const std::optional<WrongByte> wrong = buffers_.Verify(index, against)) {
    return Mismatch(
        op,
        {.in_guard = wrong->in_guard, .got = wrong->value, .wanted = wrong->wanted, .offset = wrong->offset});
  }
  const Movement& movement = plan_->movements[buffer.movement];
  if (index == movement.last_destination) {
    ++state_.counters.transfers;
    state_.counters.payload_bytes += movement.bytes;
  }
  return Next::kGoOn;
}

// With peers waiting, the plan must be finished, or else all ranks must end.
Interpreter::Next Interpreter::Mismatch(const Op& op, Failure failure) {
  const bool alone = plan_->ranks == 1;
  const bool later_calls_invalid = op.subject == Subject::kPosition || op.subject == Subject::kPackSize ||
                                   op.subject == Subject::kEnvelope || op.subject == Subject::kContents;
  failure.fatal = !alone && later_calls_invalid;
  Report(failure);
  if (op.subject == Subject::kHandle)
    Store(AddressOf(plan_->OperandsOf(op)[0]), WidthOf(CType::kDatatype), kPoisonWord);
  return failure.fatal ? Next::kDie : alone ? Next::kAbandon : Next::kGoOn;
}

void Interpreter::Report(Failure failure) {
  if (std::exchange(failed_, true) && !failure.fatal) return;
  failure.rank = binding_.rank;
  failure.op = state_.op.load(kRelaxed);
  failure.case_index = state_.case_index.load(kRelaxed);
  failure.iteration = iteration_;
  state_.failures[state_.failure_count] = failure;
  ++state_.failure_count;
}

int64_t Interpreter::Materialize(const Operand& list) {
  auto* const start = reinterpret_cast<uint8_t*>(&lists_[list.ref]);
  const int width = WidthOf(list.list_type);
  uint8_t* to = start;
  for (const Operand& item : plan_->ItemsOf(list)) {
    Store(to, width, Evaluate(item));
    to += width;
  }
  return AsWord(start);
}

int64_t Interpreter::EvaluateRare(const Operand& operand) {
  switch (operand.kind) {
    case Operand::kSource:
      return Load(AddressOf(operand) + binding_.source_offset, sizeof(int));
    case Operand::kTag:
      return Load(AddressOf(operand) + binding_.tag_offset, sizeof(int));
    case Operand::kList:
      return Materialize(operand);
    case Operand::kMultiple:
      return operand.value * (iteration_ + 1);
    case Operand::kExternal32:
      return AsWord("external32");
    default:
      return 0;
  }
}

}  // namespace mpifuzz
