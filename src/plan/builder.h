// Appends ops to a plan.
#pragma once

#include <algorithm>
#include <concepts>

#include "src/plan/plan.h"

namespace mpifuzz {

inline Operand Number(int64_t value) { return {.value = value}; }
inline Operand Named(Constant constant) {
  return {.kind = Operand::kConstant, .ref = static_cast<int>(constant)};
}
inline Operand BufferAt(int32_t buffer) { return {.kind = Operand::kBuffer, .ref = buffer}; }
inline Operand Retagged(Operand operand, Operand::Kind kind) {
  operand.kind = kind;
  return operand;
}
inline Operand AddressOf(Operand variable) { return Retagged(variable, Operand::kAddress); }
inline Operand ElementOf(Operand array, int64_t index) {
  return {.kind = Operand::kValue, .ref = array.ref, .value = index};
}

// The C types of a count and of an address in one form of a call.
inline CType CountType(Form form) { return form == Form::kInt ? CType::kInt : CType::kCount; }
inline CType AddressType(Form form) { return form == Form::kInt ? CType::kAint : CType::kCount; }
inline Form LargeForm(bool large) { return large ? Form::kC : Form::kInt; }

class Builder {
 public:
  explicit Builder(Plan& plan) : plan_(plan) {}

  // Empties the plan. The ops of other ranks than `only_rank` will be left out, but still numbered.
  void Start(const Case& c, int only_rank) {
    plan_.types = &c.types;
    plan_.ranks = c.ranks;
    plan_.ops.clear();
    plan_.operands.clear();
    plan_.lists.clear();
    plan_.variables.clear();
    plan_.buffers.clear();
    plan_.movements.clear();
    only_rank_ = only_rank;
    next_index_ = 0;
    last_call_ = {};
  }

  Plan& plan() { return plan_; }
  const TypeTable& types() const { return *plan_.types; }

  // The ops that follow belong to this rank and step.
  int rank = 0;
  int step = 0;

  Operand Declare(const char* name, CType type, bool owned = false) {
    *plan_.variables.Extend(1) = {name, type, owned};
    return {.kind = Operand::kValue, .ref = static_cast<int32_t>(plan_.variables.size() - 1)};
  }

  // An array of no elements is a null pointer.
  Operand DeclareArray(const char* name, CType type, int64_t length, bool owned = false) {
    if (length == 0) return {.kind = Operand::kNull};
    const Operand array = Retagged(Declare(name, type, owned), Operand::kWholeArray);
    plan_.variables[array.ref].length = static_cast<int32_t>(length);
    return array;
  }

  // `item(i)` must add no list itself.
  Operand List(CType type, size_t length, auto item) {
    if (length == 0) return {.kind = Operand::kNull};
    const auto first = static_cast<int32_t>(plan_.lists.size());
    Operand* const items = plan_.lists.Extend(length);
    for (size_t i = 0; i < length; ++i) items[i] = item(i);
    return {Operand::kList, type, first, static_cast<int64_t>(length)};
  }

  void Call(Function function, Form form, std::span<const Operand> arguments) {
    last_call_ = {function, form};
    if (Operand* const slots = Append(Op::kCall, arguments.size(), {})) std::ranges::copy(arguments, slots);
  }
  void Call(Function function, Form form, std::same_as<Operand> auto... arguments) {
    last_call_ = {function, form};
    Add(Op::kCall, arguments...);
  }
  void Call(Function function, std::same_as<Operand> auto... arguments) {
    Call(function, Form::kInt, arguments...);
  }

  void Expect(Subject subject, Operand actual, Operand expected) {
    Check(Op::kExpectOneOf, subject, actual, expected);
  }
  void Add(Op::Kind kind, std::same_as<Operand> auto... operands) { Check(kind, {}, operands...); }
  [[gnu::always_inline]] void Check(Op::Kind kind, Subject subject, std::same_as<Operand> auto... operands) {
    if (Operand* slot = Append(kind, sizeof...(operands), subject)) ((*slot++ = operands), ...);
  }

  void Loop(int64_t times, auto add_body) {
    Add(Op::kLoop, Number(times), Number(0));
    const size_t length_at = plan_.operands.size() - 1, body_start = plan_.ops.size();
    add_body();
    if (Kept()) plan_.operands[length_at].value = static_cast<int64_t>(plan_.ops.size() - body_start);
  }

  // Later checks are about this call, not the last one.
  void Blame(mpifuzz::Call call) { last_call_ = call; }
  mpifuzz::Call last_call() const { return last_call_; }

 private:
  bool Kept() const { return only_rank_ == Op::kEveryRank || rank == only_rank_ || rank == Op::kEveryRank; }

  // Gives room for the operands, or null if the op is left out.
  [[gnu::always_inline]] Operand* Append(Op::Kind kind, size_t operands, Subject subject) {
    const int32_t index = next_index_++;
    if (!Kept()) return nullptr;
    *plan_.ops.Extend(1) = {kind,
                            last_call_,
                            subject,
                            static_cast<int16_t>(rank),
                            static_cast<uint16_t>(operands),
                            step,
                            static_cast<int32_t>(plan_.operands.size()),
                            index};
    return plan_.operands.Extend(operands);
  }

  Plan& plan_;
  mpifuzz::Call last_call_;
  int only_rank_ = Op::kEveryRank;
  int32_t next_index_ = 0;
};

}  // namespace mpifuzz
