#include "src/plan/calls.h"

namespace mpifuzz {

std::string NameOf(Call call) {
  static constexpr std::string_view kNames[] = {
#define PLAIN(name, ...) std::string_view("MPI_" #name),
#define WITH_C PLAIN
#define WITH_X PLAIN
#define WITH_X_C PLAIN
#define ONLY_C(name, ...)
#include "src/mpi/calls.def"
  };
  const std::string name(kNames[static_cast<int>(call.function)]);
  return call.form == Form::kInt ? name : name + "_" + std::string(NameOf(call.form));
}

std::string_view MpiNameOf(Constant constant) {
  static constexpr std::string_view kNames[] = {
#define CONSTANT(name) std::string_view("MPI_" #name),
#include "src/mpi/constants.def"
  };
  return kNames[static_cast<int>(constant)];
}

}  // namespace mpifuzz
