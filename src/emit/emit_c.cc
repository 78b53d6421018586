#include "src/emit/emit_c.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/emit/buffer_code.h"
#include "src/emit/layout.h"
#include "src/plan/planner.h"

namespace mpifuzz {
namespace {

class Emitter {
 public:
  Emitter(const Plan& plan, const std::optional<Failure>& failure, bool soil_stack)
      : plan_(plan),
        failure_(failure),
        soil_stack_(soil_stack),
        names_(plan),
        buffers_(plan, names_, GuardedBuffer()) {}

  Lines Main() {
    Lines body = OfRank(Op::kEveryRank);
    if (plan_.ranks == 1) {
      Append(body, OfRank(0));
    } else {
      bool first = true;
      for (int rank = 0; rank < plan_.ranks; ++rank) {
        const Lines part = OfRank(rank);
        if (part.empty()) continue;
        body.push_back(
            fmt::format("{}if (rank == {}) {{", std::exchange(first, false) ? "" : "} else ", rank));
        Append(body, Indented(part));
      }
      if (!first) body.emplace_back("}");
    }
    Lines lines = {"MPI_Init(NULL, NULL);"};
    Append(lines, Declarations());
    if (plan_.ranks > 1) lines.emplace_back("MPI_Comm_rank(MPI_COMM_WORLD, &rank);");
    if (failure_ && failure_->kind == Failure::kError) {
      lines.emplace_back("MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);");
      lines.emplace_back("MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);");
    }
    Append(lines, body);
    Append(lines, {"MPI_Finalize();", "return wrong;"});
    return lines;
  }

 private:
  std::optional<int32_t> GuardedBuffer() const {
    if (!failure_ || !failure_->in_guard) return std::nullopt;
    return plan_.OperandsOf(plan_.ops[failure_->op])[0].ref;
  }

  bool Failed(size_t index) const { return failure_ && failure_->op == static_cast<int32_t>(index); }

  bool Wanted(size_t index) const {
    const Op& op = plan_.ops[index];
    if (!failure_ || !failure_->in_call) return op.subject != Subject::kDisputedExtent;
    if (Failed(index)) return true;
    const Op& failed = plan_.ops[failure_->op];
    switch (op.kind) {
      case Op::kCall:
        return op.call.function != Function::kType_get_envelope || failed.call.function == op.call.function;
      case Op::kExpectOneOf:
      case Op::kExpectRange:
        return false;
      case Op::kRemember:
        return failed.subject == Subject::kSourceKept &&
               plan_.OperandsOf(failed)[0].ref == plan_.OperandsOf(op)[0].ref;
      case Op::kVerify:
        // A wild access that faulted among our buffers may only give wrong data among the program's.
        return failure_->kind == Failure::kCrash && op.step == failed.step && op.subject == Subject::kData &&
               failed.call.function >= Function::kPack;
      default:
        return true;
    }
  }

  Lines OfRank(int rank) {
    Lines lines;
    for (size_t i = 0; i < plan_.ops.size(); ++i) {
      const Op& op = plan_.ops[i];
      if (op.rank != rank) continue;
      if (op.kind != Op::kLoop) {
        AddOp(i, lines);
        continue;
      }
      const auto loop = plan_.OperandsOf(op);
      Lines body;
      for (int64_t left = loop[1].value; left > 0; --left) AddOp(++i, body);
      lines.push_back(fmt::format("for (int i = 0; i < {}; i++) {{", loop[0].value));
      Append(lines, Indented(body));
      lines.emplace_back("}");
    }
    buffers_.Free(rank, lines);
    return lines;
  }

  void AddOp(size_t index, Lines& lines) {
    if (!Wanted(index)) return;
    const Op& op = plan_.ops[index];
    if (op.kind == Op::kPrepare) return buffers_.Prepare(op, lines);
    if (op.kind == Op::kRemember) return buffers_.Remember(op, lines);
    const bool mismatched = Failed(index) && failure_->kind == Failure::kMismatch;
    if (op.kind == Op::kVerify) return buffers_.Verify(op, mismatched ? &*failure_ : nullptr, lines);
    std::vector<std::string> operands;
    for (const Operand& operand : plan_.OperandsOf(op)) operands.push_back(names_.Spell(operand));
    if (op.kind == Op::kCall) {
      AddCall(index, fmt::format("{}({})", NameOf(op.call), fmt::join(operands, ", ")), lines);
    } else if (op.kind == Op::kSet || op.kind == Op::kAdd) {
      lines.push_back(fmt::format("{} {} {};", operands[0], op.kind == Op::kSet ? "=" : "+=", operands[1]));
    } else if (op.kind == Op::kAssume) {
      lines.emplace_back(
          "/* Libraries differ on this extent. What follows holds for any that reports this one. */");
      lines.push_back(fmt::format("if ({} != {}) return MPI_Finalize();", operands[0], operands[1]));
    } else {
      AddCheck(op, std::move(operands), lines);
    }
  }

  void AddCall(size_t index, const std::string& call, Lines& lines) {
    const std::string name = NameOf(plan_.ops[index].call);
    if (soil_stack_ && plan_.ops[index].call.function != Function::kType_free)
      lines.emplace_back("soil_stack();");
    if (Failed(index) && failure_->kind == Failure::kError) {
      lines.push_back(fmt::format("int error = {};", call));
      lines.push_back(fmt::format(
          R"(if (error) fprintf(stderr, "{} returned %d, expected MPI_SUCCESS\n", error);)", name));
      lines.emplace_back("if (error) MPI_Abort(MPI_COMM_WORLD, 1);");
      return;
    }
    const bool first_call = std::exchange(before_first_call_, false);
    if (failure_ && (failure_->in_call ? Failed(index) : first_call)) {
      lines.push_back(fmt::format(R"(fputs("expected {} to return\n", stderr);)",
                                  failure_->in_call ? name : "every call"));
    }
    lines.push_back(call + ";");
  }

  void AddCheck(const Op& op, std::vector<std::string> operands, Lines& lines) const {
    const Operand& actual = plan_.OperandsOf(op)[0];
    const std::string got = operands[0];
    operands.erase(operands.begin());
    std::string wrong_if, expected;
    if (op.kind == Op::kExpectOneOf) {
      std::ranges::sort(operands);
      operands.erase(std::ranges::unique(operands).begin(), operands.end());
      wrong_if = fmt::format("{} != {}", got, fmt::join(operands, fmt::format(" && {} != ", got)));
      expected = fmt::format("{}", fmt::join(operands, " or "));
    } else if (plan_.OperandsOf(op)[2].value == INT64_MAX) {
      wrong_if = fmt::format("{} < {}", got, operands[0]);
      expected = "at least " + operands[0];
    } else {
      wrong_if = fmt::format("{0} < {1} || {0} > {2}", got, operands[0], operands[1]);
      expected = fmt::format("{} to {}", operands[0], operands[1]);
    }
    const CType type = plan_.variables[actual.ref].type;
    const bool is_int = type == CType::kInt || type == CType::kStatus;
    const std::string message =
        type == CType::kDatatype ? fmt::format(R"("{} is another handle, expected {}\n")", got, expected)
                                 : fmt::format(R"("{0} is {1}, expected {2}\n", {3}{0})", got,
                                               is_int ? "%d" : "%lld", expected, is_int ? "" : "(long long)");
    lines.push_back(fmt::format("if ({})", wrong_if));
    lines.push_back(fmt::format("  wrong = 1, fprintf(stderr, {});", message));
  }

  Lines Declarations() const {
    std::array<std::vector<std::string>, kCTypeCount> by_type = {{{"wrong = 0"}}};
    if (plan_.ranks > 1) by_type[0].emplace_back("rank");
    Lines poisoning;
    for (size_t i = 0; i < plan_.variables.size(); ++i) {
      const Variable& variable = plan_.variables[i];
      const std::string& name = names_.variables()[i];
      if (name.empty()) continue;
      const bool is_array = variable.length > 0, is_number = variable.type <= CType::kCount;
      by_type[static_cast<int>(variable.type)].push_back(is_array
                                                             ? fmt::format("{}[{}]", name, variable.length)
                                                         : is_number ? name + " = -1"
                                                                     : name);
      if (is_array || variable.type == CType::kStatus) {
        poisoning.push_back(
            fmt::format("memset({}{}, {:#x}, sizeof {});", is_array ? "" : "&", name, kVariablePoison, name));
      }
    }
    Lines lines = names_.tables();
    for (int type = 0; type < kCTypeCount; ++type) {
      if (!by_type[type].empty())
        lines.push_back(
            fmt::format("{} {};", CName(static_cast<CType>(type)), fmt::join(by_type[type], ", ")));
    }
    Append(lines, poisoning);
    return lines;
  }

  const Plan& plan_;
  const std::optional<Failure>& failure_;
  const bool soil_stack_;
  Names names_;
  BufferCode buffers_;
  bool before_first_call_ = true;
};

}  // namespace

std::string EmitC(const Case& c, const ProgramNotes& notes, const std::optional<Failure>& failure) {
  Planner planner;
  const std::string body = Wrapped(Indented(Emitter(planner.Lower(c), failure, notes.soil_stack).Main()));
  std::string text = fmt::format("/* {}.\n * ranks: {}\n * env:", CommentText(notes.title), c.ranks);
  for (const std::string& setting : notes.env) text += " " + CommentText(setting);
  if (!notes.library.empty()) text += fmt::format("\n * seen on: {}", CommentText(notes.library));
  text += "\n */\n#include <mpi.h>\n#include <stdio.h>\n";
  if (body.find("malloc(") != std::string::npos || body.find("wchar_t") != std::string::npos)
    text += "#include <stdlib.h>\n";
  if (body.find("memset(") != std::string::npos || body.find("memcpy(") != std::string::npos)
    text += "#include <string.h>\n";
  if (notes.soil_stack) {
    text += fmt::format(
        "\n/* Leaves junk where the library's variables will be, as any larger program does. */\n"
        "static void soil_stack(void) {{\n"
        "  volatile char junk[{0}];\n"
        "  for (int i = 0; i < {0}; i++) junk[i] = {1:#x};\n"
        "  (void)junk[0];\n"
        "}}\n",
        kSoiledStackBytes, kVariablePoison);
  }
  return fmt::format("{}\nint main(void) {{\n{}}}\n", text, body);
}

}  // namespace mpifuzz
