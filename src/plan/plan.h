// A case lowered to MPI calls and expected results. The executor interprets a plan; the emitter prints it.
#pragma once

#include <cstdint>
#include <span>

#include "src/case/case.h"
#include "src/plan/calls.h"
#include "src/plan/pool.h"

namespace mpifuzz {

enum class CType : uint8_t { kInt, kAint, kCount, kDatatype, kRequest, kStatus };
constexpr int kCTypeCount = 6;

// Fills every variable before use.
constexpr uint8_t kVariablePoison = 0x5a;
constexpr int64_t kPoisonWord = 0x5a5a5a5a5a5a5a5a;

// How much of the stack is filled with the same poison before a call, when a single case is examined.
constexpr int kSoiledStackBytes = 8192;

struct Variable {
  const char* name;
  CType type;
  bool owned = false;  // Holds datatypes that must be freed if the plan is abandoned.
  int32_t length = 0;  // 0 for a scalar.
};

// An index that stands for the counter of the enclosing loop.
constexpr int64_t kLoopIndex = -1;

struct Operand {
  enum Kind : uint8_t {
    kNumber,      // value
    kConstant,    // ref is a Constant
    kLeaf,        // ref is a TypeId
    kValue,       // of element `value` of variable `ref`
    kAddress,     // of the same
    kWholeArray,  // variable `ref`
    kSource,      // of status variable `ref`
    kTag,         // likewise
    kList,        // `value` operands from Plan::lists[ref], as an array of `list_type`
    kBuffer,      // the address that MPI is given for buffer `ref`
    kMultiple,    // value * (loop index + 1)
    kExternal32,  // the string
    kNull,
  };

  Kind kind = kNumber;
  CType list_type = CType::kInt;
  int32_t ref = 0;
  int64_t value = 0;
};

struct Buffer {
  enum Role : uint8_t { kSource, kDestination, kPacked };

  Role role;
  int32_t movement;
  Piece piece;               // Not for kPacked, whose size the library chooses.
  int64_t bytes = 0;         // Of the object.
  int64_t origin = 0;        // Where in the object the address given to MPI lies.
  int64_t stream_start = 0;  // How many bytes of the transfer come before this piece.
  int64_t salt = 0;
};

// One transfer's data, from consecutive source buffers.
struct Movement {
  Route route;
  int32_t first_source, sources;
  int64_t bytes;
  int64_t external_start;  // Where external32 data begins in the packed buffer.
  int32_t last_destination = -1;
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
};

struct Op {
  enum Kind : uint8_t {
    kCall,         // the arguments
    kExpectOneOf,  // actual, accepted...
    kExpectRange,  // actual, lowest, highest
    kAssume,       // actual, assumed: if they differ, the case does not apply to this library
    kSet,          // variable, value
    kAdd,          // variable, value
    kLoop,         // times, number of ops in the body
    kPrepare,      // buffer, and for a packed one its size: fills it with data or poison
    kRemember,     // packed buffer: keeps a copy, for a later kVerify of Subject::kSourceKept
    kVerify,  // buffer, and for a packed one whether its bytes are known: checks them and the guard zones
  };
  static constexpr int16_t kEveryRank = -1;

  Kind kind;
  Call call;  // For a check, the call that it checks.
  Subject subject;
  int16_t rank;
  uint16_t operand_count;
  int32_t step;
  int32_t first_operand;
  int32_t index;  // In the plan for all ranks.
};

struct Plan {
  const TypeTable* types = nullptr;
  int ranks = 1;
  Pool<Op> ops;
  Pool<Operand> operands, lists;
  Pool<Variable> variables;
  Pool<Buffer> buffers;
  Pool<Movement> movements;

  std::span<const Operand> OperandsOf(const Op& op) const {
    return {operands.data() + op.first_operand, op.operand_count};
  }
  std::span<const Operand> ItemsOf(const Operand& list) const {
    return std::span(lists).subspan(list.ref, list.value);
  }
};

}  // namespace mpifuzz
