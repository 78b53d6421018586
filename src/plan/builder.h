// Appends ops to a plan.
#pragma once

#include <algorithm>
#include <concepts>
#include <utility>

#include "src/plan/plan.h"

namespace mpifuzz {

inline Operand Number(int64_t value) { return {.value = value}; }
inline Operand Named(Constant constant) {
  return {.kind = Operand::kConstant, .ref = static_cast<int>(constant)};
}
// Of a predefined one.
inline Operand Named(Operator op) {
  return Named(static_cast<Constant>(static_cast<int>(Constant::kSUM) + static_cast<int>(op)));
}
inline Operand BufferAt(int32_t buffer, int64_t offset = 0) {
  return {.kind = Operand::kBuffer, .ref = buffer, .value = offset};
}
inline Operand Retagged(Operand operand, Operand::Kind kind) {
  operand.kind = kind;
  return operand;
}
inline Operand AddressOf(Operand variable) { return Retagged(variable, Operand::kAddress); }
inline Operand ElementOf(Operand array, int64_t index) {
  return {.kind = Operand::kValue, .ref = array.ref, .value = index};
}
inline Operand ElementOf(Operand array, Operand index) { return ElementOf(array, IndexIn(index.ref)); }
constexpr Operand kNullPointer{.kind = Operand::kNull};

// The C types of a count and of an address in one form of a call.
inline CType CountType(Form form) { return form == Form::kInt ? CType::kInt : CType::kCount; }
inline CType AddressType(Form form) { return form == Form::kInt ? CType::kAint : CType::kCount; }
inline Form LargeForm(bool large) { return large ? Form::kC : Form::kInt; }

class Builder {
 public:
  explicit Builder(Plan& plan) : plan_(plan) {}

  // Empties the plan, which will keep the ops of one rank alone.
  void Start(const Case& c, int own_rank) {
    plan_.types = &c.types;
    plan_.rank = rank = own_rank;
    plan_.ranks = c.ranks;
    plan_.runs = c.runs;
    plan_.is_program = IsProgram(c);
    plan_.writes_files = false;
    plan_.ops.clear();
    plan_.operands.clear();
    plan_.lists.clear();
    plan_.variables.clear();
    plan_.buffers.clear();
    plan_.movements.clear();
    plan_.fillings.clear();
    plan_.texts.clear();
    last_call_ = {};
    scratch_.clear();
    scope = {};
    step = tag = aside_ = asides_ = 0;
  }

  Plan& plan() { return plan_; }
  const TypeTable& types() const { return *plan_.types; }

  // What follows belongs to this rank, step and scope. No other step, nor repeat of it, has the tag.
  int rank = 0, step = 0, tag = 0;
  Scope scope;

  Operand Declare(const char* name, CType type, bool owned = false) {
    *plan_.variables.Extend(1) = {name, type, owned, scope};
    return {.kind = Operand::kValue, .ref = static_cast<int32_t>(plan_.variables.size() - 1)};
  }

  // An output that is used at once, so that one variable serves every such use in the scope.
  Operand Scratch(const char* name, CType type) {
    for (const int32_t ref : scratch_) {
      const Variable& known = plan_.variables[ref];
      if (known.name != std::string_view(name) || known.type != type || known.scope.epoch != scope.epoch)
        continue;
      return {.kind = Operand::kValue, .ref = ref};
    }
    std::erase_if(scratch_, [&](int32_t ref) { return plan_.variables[ref].scope.epoch != scope.epoch; });
    const Operand variable = Declare(name, type);
    scratch_.push_back(variable.ref);
    return variable;
  }

  // An array of no elements is a null pointer.
  Operand DeclareArray(const char* name, CType type, int64_t length, bool owned = false) {
    if (length == 0) return kNullPointer;
    const Operand array = Retagged(Declare(name, type, owned), Operand::kWholeArray);
    plan_.variables[array.ref].length = static_cast<int32_t>(length);
    return array;
  }

  // Keeps a variable beyond its epoch.
  Operand Lasting(Operand variable) {
    plan_.variables[variable.ref].scope.epoch = Scope::kWholeCase;
    return variable;
  }

  // `item(i)` must add no list itself.
  Operand List(CType type, size_t length, auto item) {
    if (length == 0) return kNullPointer;
    const auto first = static_cast<int32_t>(plan_.lists.size());
    Operand* const items = plan_.lists.Extend(length);
    for (size_t i = 0; i < length; ++i) items[i] = item(i);
    return {Operand::kList, type, first, static_cast<int64_t>(length)};
  }
  Operand IntList(const auto& numbers) {
    return List(CType::kInt, numbers.size(), [&](size_t i) { return Number(numbers[i]); });
  }

  // `text` must last for ever, and need no escapes in C.
  Operand Text(const char* text) {
    *plan_.texts.Extend(1) = text;
    return {.kind = Operand::kText, .ref = static_cast<int32_t>(plan_.texts.size() - 1)};
  }

  int32_t AddBuffer(Buffer buffer) {
    buffer.scope = scope;
    *plan_.buffers.Extend(1) = buffer;
    return static_cast<int32_t>(plan_.buffers.size() - 1);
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
  void ExpectFlag(Subject subject, Operand flag, bool set) {
    Check(set ? Op::kExpectOther : Op::kExpectOneOf, subject, flag, Number(0));
  }
  void Add(Op::Kind kind, std::same_as<Operand> auto... operands) { Check(kind, {}, operands...); }
  [[gnu::always_inline]] void Check(Op::Kind kind, Subject subject, std::same_as<Operand> auto... operands) {
    if ([[maybe_unused]] Operand* slot = Append(kind, sizeof...(operands), subject))
      ((*slot++ = operands), ...);
  }

  void Loop(int64_t times, auto add_body) { Nest(Op::kLoop, add_body, Number(times)); }
  void Poll(Operand flag, auto add_body) { Nest(Op::kPoll, add_body, flag); }
  void If(Operand flag, bool set, auto add_body) { Nest(Op::kIf, add_body, flag, Number(set)); }
  void Nest(Op::Kind kind, auto add_body, std::same_as<Operand> auto... operands) {
    Add(kind, operands..., Number(0));
    const size_t length_at = plan_.operands.size() - 1, body_start = plan_.ops.size();
    add_body();
    if (Kept()) plan_.operands[length_at].value = static_cast<int64_t>(plan_.ops.size() - body_start);
  }

  // See Op::aside.
  int32_t NewAside() { return ++asides_; }
  void Aside(auto add_ops) { Aside(NewAside(), add_ops); }
  void Aside(int32_t number, auto add_ops) {
    const int32_t outer = std::exchange(aside_, aside_ != 0 ? aside_ : number);
    const mpifuzz::Call call = last_call_;
    add_ops();
    last_call_ = call;
    aside_ = outer;
  }

  // Later checks are about this call, not the last one.
  void Blame(mpifuzz::Call call) { last_call_ = call; }
  mpifuzz::Call last_call() const { return last_call_; }

 private:
  bool Kept() const { return rank == plan_.rank; }

  // Gives room for the operands, or null if the op is left out.
  [[gnu::always_inline]] Operand* Append(Op::Kind kind, size_t operands, Subject subject) {
    if (!Kept()) return nullptr;
    *plan_.ops.Extend(1) = {last_call_, kind,
                            subject,    static_cast<uint16_t>(operands),
                            step,       static_cast<int32_t>(plan_.operands.size()),
                            aside_};
    return plan_.operands.Extend(operands);
  }

  Plan& plan_;
  mpifuzz::Call last_call_;
  std::vector<int32_t> scratch_;
  int32_t aside_ = 0, asides_ = 0;
};

// The buffer, count and datatype arguments of one call.
struct Data {
  Operand buffer, count, type;
  int64_t external_bytes = 0;
};

}  // namespace mpifuzz
