// Appends ops to a plan.
#pragma once

#include <initializer_list>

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

  Plan& plan() { return plan_; }
  const TypeTable& types() const { return *plan_.types; }

  // The ops that follow belong to this rank and step.
  int rank = 0;
  int step = 0;

  Operand Declare(const char* name, CType type, bool owned = false) {
    plan_.variables.push_back({name, type, owned});
    return {.kind = Operand::kValue, .ref = static_cast<int32_t>(plan_.variables.size() - 1)};
  }

  // An array of no elements is a null pointer.
  Operand DeclareArray(const char* name, CType type, int64_t length, bool owned = false) {
    if (length == 0) return {.kind = Operand::kNull};
    const Operand array = Retagged(Declare(name, type, owned), Operand::kWholeArray);
    plan_.variables.back().length = static_cast<int32_t>(length);
    return array;
  }

  // `item(i)` must add no list itself.
  Operand List(CType type, size_t length, auto item) {
    if (length == 0) return {.kind = Operand::kNull};
    const auto first = static_cast<int32_t>(plan_.lists.size());
    for (size_t i = 0; i < length; ++i) plan_.lists.push_back(item(i));
    return {Operand::kList, type, first, static_cast<int64_t>(length)};
  }

  void Call(Function function, Form form, std::span<const Operand> arguments) {
    last_call_ = {function, form};
    Append(Op::kCall, arguments);
  }
  void Call(Function function, Form form, std::initializer_list<Operand> arguments) {
    Call(function, form, std::span(arguments));
  }
  void Call(Function function, std::initializer_list<Operand> arguments) {
    Call(function, Form::kInt, arguments);
  }

  void Expect(Subject subject, Operand actual, Operand expected) {
    Add(Op::kExpectOneOf, {actual, expected}, subject);
  }
  void Add(Op::Kind kind, std::initializer_list<Operand> operands, Subject subject = {}) {
    Append(kind, std::span(operands), subject);
  }

  void Loop(int64_t times, auto add_body) {
    Add(Op::kLoop, {Number(times), Number(0)});
    const size_t length_at = plan_.operands.size() - 1, body_start = plan_.ops.size();
    add_body();
    plan_.operands[length_at].value = static_cast<int64_t>(plan_.ops.size() - body_start);
  }

  // Later checks are about this call, not the last one.
  void Blame(mpifuzz::Call call) { last_call_ = call; }
  mpifuzz::Call last_call() const { return last_call_; }

 private:
  void Append(Op::Kind kind, std::span<const Operand> operands, Subject subject = {}) {
    plan_.ops.push_back({kind, last_call_, subject, static_cast<int16_t>(rank),
                         static_cast<uint16_t>(operands.size()), step,
                         static_cast<int32_t>(plan_.operands.size())});
    for (const Operand& operand : operands) plan_.operands.push_back(operand);
  }

  Plan& plan_;
  mpifuzz::Call last_call_;
};

}  // namespace mpifuzz
