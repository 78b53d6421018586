// The MPI functions and constants of src/mpi/*.def, as C++ names.
#pragma once

#include <string>
#include <string_view>

#include "src/case/case.h"

namespace mpifuzz {

enum class Function : uint8_t {
#define PLAIN(name, ...) k##name,
#define WITH_C PLAIN
#define WITH_X PLAIN
#define WITH_X_C PLAIN
#define ONLY_C(name, ...)
#include "src/mpi/calls.def"
#undef PLAIN
#undef WITH_C
#undef WITH_X
#undef WITH_X_C
#undef ONLY_C
  kEnd
};
constexpr int kFunctionCount = static_cast<int>(Function::kEnd);
constexpr int kFormCount = 3;

struct Call {
  Function function{};
  Form form{};
};

// Such as "MPI_Type_size_x".
std::string NameOf(Call call);

// Whether a failed call may leave a message or a request behind.
constexpr bool Communicates(Function function) {
  return function >= Function::kSend && function <= Function::kWait;
}

enum class Constant : uint8_t {
#define CONSTANT(name) k##name,
#include "src/mpi/constants.def"
#undef CONSTANT
};

std::string_view MpiNameOf(Constant constant);

}  // namespace mpifuzz
