// One rank's part of a case, lowered to MPI calls and expected results. The executor interprets a plan; the
// emitter prints it.
#pragma once

#include <span>

#include "src/case/case.h"
#include "src/plan/buffer.h"
#include "src/plan/calls.h"
#include "src/plan/pool.h"

namespace mpifuzz {

enum class CType : uint8_t {
  kInt,
  kAint,
  kCount,
  kOffset,
  kDatatype,
  kRequest,
  kStatus,
  kComm,
  kGroup,
  kInfo,
  kOp,
  kMessage,
  kWindow,
  kFile,
  kChar,  // Only in arrays that the library fills.
  kPointer
};
constexpr int kCTypeCount = static_cast<int>(CType::kPointer) + 1;

// Fills every variable before use.
constexpr uint8_t kVariablePoison = 0x5a;
constexpr int64_t kPoisonWord = 0x5a5a5a5a5a5a5a5a;

// How much of the stack is filled with the same poison before a call, when a single case is examined.
constexpr int kSoiledStackBytes = 8192;

// A soak finds a leak if the heap grows by this much for each run, in each of so many windows.
constexpr int kLeakBytesPerRun = 8, kSoakWindows = 4;

struct Variable {
  const char* name;
  CType type;
  bool owned = false;  // Holds datatypes that must be freed if the plan is abandoned.
  Scope scope;
  int32_t length = 0;  // 0 for a scalar.
};

// An index or an offset that is not a constant: the counter of the enclosing loop, or a scalar variable.
constexpr int64_t kLoopIndex = -1;
constexpr int64_t IndexIn(int32_t variable) { return -2 - variable; }
constexpr int32_t VariableOfIndex(int64_t index) { return static_cast<int32_t>(-2 - index); }

struct Operand {
  enum Kind : uint8_t {
    kNumber,        // value
    kConstant,      // ref is a Constant
    kLeaf,          // ref is a TypeId
    kValue,         // of element `value` of variable `ref`
    kAddress,       // of the same
    kWholeArray,    // variable `ref`
    kSource,        // of the same as kValue, which is a status
    kTag,           // likewise
    kList,          // `value` operands from Plan::lists[ref], as an array of `list_type`
    kBuffer,        // the address that MPI is given for buffer `ref`, plus `value` bytes
    kMultiple,      // value * (loop index + 1)
    kText,          // Plan::texts[ref]
    kDecimal,       // `value` as text
    kPath,          // of the file that rank `value` makes in the step with the tag `ref`
    kFlags,         // the Constants `ref` and `value`, combined
    kUserFunction,  // that combines the type `ref`; `value` is 1 if it does not commute
    kZeroType,      // a datatype handle of all zero bits
    kNull,
  };
  Kind kind = kNumber;
  CType list_type = CType::kInt;
  int32_t ref = 0;
  int64_t value = 0;
};

// What a check is about. Failures of different subjects are different symptoms.
enum class Subject : uint8_t {
  kSize,
  kExtent,
  kDisputedExtent,  // Any answer is allowed; one that fits no reading is only noted.
  kTrueExtent,
  kEnvelope,
  kContents,
  kHandle,
  kCount,
  kElements,
  kStatus,
  kPosition,
  kPackSize,
  kData,
  kSourceKept,
  kEmptyStatus,
  kCancelled,
  kIndex,       // Out of range, so that nothing can follow.
  kCompletion,  // Which requests completed, and how often.
  kRequest,     // The handle afterwards.
  kTooEarly,
  kMembers,
  kTopology,
  kAttached,
  kWindowShape,
  kAmount,
  kFilePlace,
  kFileSize,
  kLeak,
};

// Whether the calls after a failed check would be invalid.
constexpr bool SpoilsLaterCalls(Subject subject) {
  using enum Subject;
  return subject == kPosition || subject == kPackSize || subject == kEnvelope || subject == kContents ||
         subject == kIndex || subject == kMembers || subject == kRequest;
}

struct Op {
  enum Kind : uint8_t {
    kCall,         // the arguments
    kExpectOneOf,  // actual, accepted...
    kExpectOther,  // actual, what it must not be
    kExpectRange,  // actual, lowest, highest
    kAssume,       // actual, assumed: if they differ, the case does not apply to this library
    kSet,          // variable, value
    kAdd,          // variable, value
    kMultiply,     // variable, value
    kFill,         // array, list
    kPoison,       // variable
    kPrepare,      // buffer, and for one of a size that the library chooses, that size: fills it
    kRemember,     // packed buffer: keeps a copy, for a later kVerify of Subject::kSourceKept
    kVerify,  // buffer, and for a packed one whether its bytes are known: checks them and the guard zones
    kSortBySource,  // buffer, bytes in a slot, address of the first status, slots: a stable sort of both
    kCopy,          // to, from, bytes
    kSaveFile,      // path, buffer, place, bytes: makes the file, with the start of the buffer at that place
    kLoadFile,      // path, buffer, place, variable: fills the buffer from there, and notes the file's size
    kRemoveFile,    // path
    kJoin,          // waits for the threads
    kExpectSteady,  // runs in a window: ends a plan that is run again and again, and checks the heap
    // The last operand of the others is the number of ops in their body, which follows.
    kLoop,    // times; never inside another kLoop
    kPoll,    // flag: runs the body until it is not 0
    kUntil,   // variable, value: runs the body until they are equal
    kIf,      // flag, and whether it must be nonzero
    kThread,  // its number
  };

  Call call;  // For a check, the call that it checks.
  Kind kind;
  Subject subject;
  uint16_t operand_count;
  int32_t step;
  int32_t first_operand;
  // If not 0, the op is there only for the checks with the same number, and a reproducer may leave it out.
  int32_t aside;

  bool HasBody() const { return kind >= kLoop; }
};

struct Plan {
  const TypeTable* types = nullptr;
  int rank = 0, ranks = 1;
  int64_t runs = 1;
  bool is_program = false, writes_files = false;
  Pool<Op> ops;
  Pool<Operand> operands, lists;
  Pool<Variable> variables;
  Pool<Buffer> buffers;
  Pool<Movement> movements;
  Pool<Filling> fillings;
  Pool<const char*> texts;

  std::span<const Operand> OperandsOf(const Op& op) const {
    return {operands.data() + op.first_operand, op.operand_count};
  }
  std::span<const Operand> ItemsOf(const Operand& list) const {
    return std::span(lists).subspan(list.ref, list.value);
  }
  std::span<const Filling> FillingsOf(const Buffer& buffer) const {
    return std::span(fillings).subspan(buffer.first_filling, buffer.fillings);
  }
  // The place after the op and its body.
  int32_t After(int32_t place) const {
    return place + 1 + (ops[place].HasBody() ? static_cast<int32_t>(OperandsOf(ops[place]).back().value) : 0);
  }
  bool Soaks() const { return ops.size() > 0 && ops[ops.size() - 1].kind == Op::kExpectSteady; }
};

}  // namespace mpifuzz
