// The MPI functions and constants of src/mpi/*.def, as C++ names.
#pragma once

#include <string>
#include <string_view>

#include "src/case/case.h"

namespace mpifuzz {

enum class Function : uint16_t {
#define CALL(name, ...) k##name,
#define CALL_C(...)
#include "src/mpi/calls.def"
#undef CALL
#undef CALL_C
  kEnd
};
constexpr int kFunctionCount = static_cast<int>(Function::kEnd);
constexpr int kFormCount = 3;

// The function that is this many lines further down calls.def.
constexpr Function operator+(Function first, int offset) {
  return static_cast<Function>(static_cast<int>(first) + offset);
}

struct Call {
  Function function{};
  Form form{};
};

// Such as "MPI_Type_size_x".
std::string NameOf(Call call);
std::string_view StemOf(Function function);  // The name of the plain form.

enum class Chapter : uint8_t {
  kLifetime,
  kBounds,
  kDecoding,
  kCounting,
  kPacking,
  kMessages,
  kCommunicators,
  kWindows,
  kFiles,
  kEnding
};
Chapter ChapterOf(Function function);

// Whether a failed call may leave a message or a request behind.
inline bool Communicates(Function function) { return ChapterOf(function) >= Chapter::kMessages; }

enum class Constant : uint8_t {
#define CONSTANT(name) k##name,
#include "src/mpi/constants.def"
#undef CONSTANT
};

std::string_view MpiNameOf(Constant constant);

}  // namespace mpifuzz
