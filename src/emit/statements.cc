#include "src/emit/statements.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/emit/buffer_code.h"

namespace mpifuzz {
namespace {

constexpr const char* kAbort = "MPI_Abort(MPI_COMM_WORLD, 1)";

bool ChecksStatuses(const Plan& plan, const std::optional<Focus>& focus) {
  if (!focus || !plan.is_program) return true;
  const Subject subject = focus->op.subject;
  return subject == Subject::kStatus || subject == Subject::kEmptyStatus || subject == Subject::kCancelled ||
         subject == Subject::kAmount;
}

class Writer {
 public:
  Writer(const Plan& plan, const std::optional<Focus>& focus, Declarations& declarations)
      : plan_(plan),
        focus_(focus),
        names_(plan, declarations, ChecksStatuses(plan, focus)),
        buffers_(plan, names_, GuardedBuffer()) {}

  std::vector<Lines> Run() && {
    FindWhatIsRead();
    Lines statements;
    AddOps(0, static_cast<int32_t>(plan_.ops.size()), statements);
    buffers_.Free(true, statements);
    threads_[0] = std::move(statements);
    return std::move(threads_);
  }

 private:
  bool OnFailedRank() const { return focus_ && focus_->failure.rank == plan_.rank; }
  bool Failed(int32_t place) const { return OnFailedRank() && focus_->failure.op == place; }
  bool ChecksAll() const { return !focus_ || !focus_->failure.in_call; }

  std::optional<int32_t> GuardedBuffer() const {
    return OnFailedRank() && focus_->failure.in_guard ? std::optional(plan_.OperandsOf(focus_->op)[0].ref)
                                                      : std::nullopt;
  }

  static bool Assigns(const Op& op) {
    return op.kind == Op::kSet || op.kind == Op::kAdd || op.kind == Op::kPoison;
  }

  bool Wanted(int32_t place) const {
    const Op& op = plan_.ops[place];
    return Relevant(place) && (!Assigns(op) || read_[plan_.OperandsOf(op)[0].ref]);
  }

  // Without its checks, a plan may keep things that nothing reads. An op only reads what earlier ones set, or
  // what is set later in its own loop.
  void FindWhatIsRead() {
    const auto note = [&](const Operand& operand, bool itself) {
      const bool is_variable = operand.kind >= Operand::kValue && operand.kind <= Operand::kTag;
      if (is_variable && itself) read_[operand.ref] = true;
      if ((is_variable || operand.kind == Operand::kBuffer) && operand.value < kLoopIndex)
        read_[VariableOfIndex(operand.value)] = true;
    };
    for (const Operand& item : plan_.lists) note(item, true);
    for (int pass = 0; pass < 2; ++pass) {
      for (auto place = static_cast<int32_t>(plan_.ops.size()); place-- > 0;) {
        if (!Wanted(place)) continue;
        const auto operands = plan_.OperandsOf(plan_.ops[place]);
        for (size_t i = 0; i < operands.size(); ++i) note(operands[i], i > 0 || !Assigns(plan_.ops[place]));
      }
    }
  }

  bool Relevant(int32_t place) const {
    const Op& op = plan_.ops[place];
    if (ChecksAll()) return op.subject != Subject::kDisputedExtent;
    if (Failed(place)) return true;
    const Op& failed = focus_->op;
    if (op.aside != 0 && !focus_->with_context && !(OnFailedRank() && op.aside == failed.aside)) return false;
    switch (op.kind) {
      case Op::kCall:
        return op.call.function != Function::kType_get_envelope || failed.call.function == op.call.function;
      case Op::kExpectOneOf:
      case Op::kExpectOther:
      case Op::kExpectRange:
        return false;
      case Op::kPoison:
        return ChecksStatuses(plan_, focus_);
      case Op::kSortBySource:
        return OnFailedRank() && op.step == failed.step && focus_->failure.kind == Failure::kMismatch;
      case Op::kRemember:
        return OnFailedRank() && failed.subject == Subject::kSourceKept &&
               plan_.OperandsOf(failed)[0].ref == plan_.OperandsOf(op)[0].ref;
      case Op::kVerify:
        // A wild access that faulted among our buffers may only give wrong data among the program's.
        return focus_->failure.kind == Failure::kCrash && op.step == failed.step &&
               op.subject == Subject::kData && ChapterOf(failed.call.function) >= Chapter::kPacking &&
               (!plan_.is_program || focus_->with_context);
      default:
        return true;
    }
  }

  void AddOps(int32_t first, int32_t end, Lines& statements) {
    for (int32_t place = first; place < end; place = plan_.After(place)) {
      if (!Wanted(place)) continue;
      if (plan_.ops[place].HasBody()) {
        AddNest(place, statements);
      } else {
        AddOp(place, statements);
      }
    }
  }

  void AddNest(int32_t place, Lines& statements) {
    const Op& op = plan_.ops[place];
    const auto operands = plan_.OperandsOf(op);
    if (op.kind == Op::kThread) buffers_.Free(false, statements);
    Lines inside;
    in_thread_ |= op.kind == Op::kThread;
    AddOps(place + 1, plan_.After(place), inside);
    if (op.kind == Op::kThread) {
      in_thread_ = false;
      buffers_.Free(false, inside);
      threads_.push_back(std::move(inside));
      return statements.push_back(fmt::format("pthread_create(&threads[{}], NULL, thread_{}, NULL);",
                                              operands[0].value - 1, operands[0].value));
    }
    if (inside.empty()) return;
    const Lines body = LinesOf(TextOf(inside));
    const std::string first = names_.Spell(operands[0]);
    if (op.kind == Op::kLoop)
      return statements.push_back(TextOf(Block(fmt::format("for (int i = 0; i < {}; i++)", first), body)));
    if (op.kind == Op::kIf)
      return statements.push_back(
          TextOf(Block(fmt::format("if ({}{})", operands[1].value != 0 ? "" : "!", first), body)));
    const std::string test =
        op.kind == Op::kPoll ? "!" + first : fmt::format("{} != {}", first, names_.Spell(operands[1]));
    statements.push_back(fmt::format("{} while ({});", TextOf(Block("do", body)), test));
  }

  void AddOp(int32_t place, Lines& statements) {
    const Op& op = plan_.ops[place];
    switch (op.kind) {
      case Op::kPrepare:
        return buffers_.Prepare(op, statements);
      case Op::kRemember:
        return buffers_.Remember(op, statements);
      case Op::kSortBySource:
        return buffers_.SortBySource(op, statements);
      case Op::kVerify:
        return buffers_.Verify(
            op, Failed(place) && focus_->failure.kind == Failure::kMismatch ? &focus_->failure : nullptr,
            statements);
      case Op::kCopy:
      case Op::kSaveFile:
      case Op::kLoadFile:
      case Op::kRemoveFile:
        return statements.append_range(buffers_.Move(op));
      case Op::kJoin:
        return statements.push_back(
            fmt::format("for (int i = 0; i < {}; i++) pthread_join(threads[i], NULL);", threads_.size() - 1));
      case Op::kExpectSteady:
        return;
      default:
        break;
    }
    Lines operands;
    for (const Operand& operand : plan_.OperandsOf(op)) operands.push_back(names_.Spell(operand));
    if (op.kind == Op::kCall)
      return AddCall(place, fmt::format("{}({})", NameOf(op.call), fmt::join(operands, ", ")), statements);
    statements.push_back(StatementFor(place, operands));
  }

  std::string StatementFor(int32_t place, const Lines& operands) const {
    const Op& op = plan_.ops[place];
    switch (op.kind) {
      case Op::kSet:
        return fmt::format("{} = {};", operands[0], operands[1]);
      case Op::kAdd:
        return fmt::format("{} += {};", operands[0], operands[1]);
      case Op::kMultiply:
        return fmt::format("{} *= {};", operands[0], operands[1]);
      case Op::kFill:
        return fmt::format("memcpy({0}, {1}, {2} * sizeof *{0});", operands[0], operands[1],
                           plan_.OperandsOf(op)[1].value);
      case Op::kPoison:
        return fmt::format("memset({2}{0}, {1:#x}, sizeof {0});", operands[0], kVariablePoison,
                           plan_.OperandsOf(op)[0].kind == Operand::kValue ? "&" : "");
      case Op::kAssume:
        return fmt::format(
            "/* Libraries may differ here. What follows holds for any that gives this answer. */\n"
            "if ({} != {}) return MPI_Finalize();",
            operands[0], operands[1]);
      default:
        break;
    }
    if (Failed(place) || !plan_.is_program || (op.kind == Op::kExpectOneOf && operands.size() > 2))
      return SpelledOutCheck(op, operands);
    if (op.kind != Op::kExpectRange)
      return fmt::format("EXPECT({}, {}, {});", operands[0],
                         op.kind == Op::kExpectOneOf ? "==" : "!=", operands[1]);
    const std::string lower = fmt::format("EXPECT({}, >=, {});", operands[0], operands[1]);
    return plan_.OperandsOf(op)[2].value == INT64_MAX
               ? lower
               : fmt::format("{}\nEXPECT({}, <=, {});", lower, operands[0], operands[2]);
  }

  void AddCall(int32_t place, const std::string& call, Lines& statements) {
    const Function function = plan_.ops[place].call.function;
    const std::string name = NameOf(plan_.ops[place].call);
    if (focus_ && focus_->with_context && !plan_.is_program && function != Function::kType_free)
      statements.emplace_back("soil_stack();");
    if (Failed(place) && focus_->failure.kind == Failure::kError) {
      return statements.push_back(
          fmt::format("if ({} != MPI_SUCCESS)\n"
                      R"(  fputs("{} returned an error, expected MPI_SUCCESS\n", stderr), {};)",
                      call, name, kAbort));
    }
    const bool first_call = std::exchange(before_first_call_, false);
    if (focus_ && (focus_->failure.in_call ? Failed(place) : first_call)) {
      statements.push_back(fmt::format(R"({}fputs("expected {} to return\n", stderr);)",
                                       plan_.runs > 1 && !in_thread_ ? "if (run == 0) " : "",
                                       focus_->failure.in_call ? name : "every call"));
    }
    // Every program ends with that one.
    if (function != Function::kFinalize) statements.push_back(call + ";");
  }

  std::string SpelledOutCheck(const Op& op, Lines operands) const {
    const std::string got = operands[0];
    operands.erase(operands.begin());
    std::string wrong_if, expected;
    if (op.kind == Op::kExpectOneOf) {
      std::ranges::sort(operands);
      operands.erase(std::ranges::unique(operands).begin(), operands.end());
      wrong_if = fmt::format("{} != {}", got, fmt::join(operands, fmt::format(" && {} != ", got)));
      expected = fmt::format("{}", fmt::join(operands, " or "));
    } else if (op.kind == Op::kExpectOther) {
      wrong_if = fmt::format("{} == {}", got, operands[0]);
      expected = "anything but " + operands[0];
    } else if (plan_.OperandsOf(op)[2].value == INT64_MAX) {
      wrong_if = fmt::format("{} < {}", got, operands[0]);
      expected = "at least " + operands[0];
    } else {
      wrong_if = fmt::format("{0} < {1} || {0} > {2}", got, operands[0], operands[1]);
      expected = fmt::format("{} to {}", operands[0], operands[1]);
    }
    const CType type = plan_.variables[plan_.OperandsOf(op)[0].ref].type;
    const bool is_int = type == CType::kInt || type == CType::kStatus;
    const std::string message =
        !is_int && type > CType::kOffset
            ? fmt::format(R"("{} is wrong, expected {}\n")", got, expected)
            : fmt::format(R"("{0} is {1}, expected {2}\n", {3}{0})", got, is_int ? "%d" : "%lld", expected,
                          is_int ? "" : "(long long)");
    const bool aborts = plan_.is_program && focus_ && focus_->failure.fatal;
    return fmt::format("if ({})\n  wrong = 1, fprintf(stderr, {}){};", wrong_if, message,
                       aborts ? fmt::format(", {}", kAbort) : "");
  }

  const Plan& plan_;
  const std::optional<Focus>& focus_;
  Names names_;
  BufferCode buffers_;
  std::vector<bool> read_ = std::vector<bool>(plan_.variables.size());
  std::vector<Lines> threads_ = {{}};
  bool before_first_call_ = true, in_thread_ = false;
};

}  // namespace

std::vector<Lines> StatementsOf(const Plan& plan, const std::optional<Focus>& focus,
                                Declarations& declarations) {
  return Writer(plan, focus, declarations).Run();
}

}  // namespace mpifuzz
