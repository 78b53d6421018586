#include "src/plan/calls.h"

namespace mpifuzz {
namespace {

struct FunctionInfo {
  std::string_view name;
  Chapter chapter;
};

constexpr std::array<FunctionInfo, kFunctionCount> kFunctions = {{
#define CALL(name, chapter, ...) {"MPI_" #name, Chapter::k##chapter},
#define CALL_C(...)
#include "src/mpi/calls.def"
}};

}  // namespace

std::string_view StemOf(Function function) { return kFunctions[static_cast<int>(function)].name; }

std::string NameOf(Call call) {
  const std::string name(StemOf(call.function));
  return call.form == Form::kInt ? name : name + "_" + std::string(NameOf(call.form));
}

Chapter ChapterOf(Function function) { return kFunctions[static_cast<int>(function)].chapter; }

std::string_view MpiNameOf(Constant constant) {
  static constexpr std::string_view kNames[] = {
#define CONSTANT(name) std::string_view("MPI_" #name),
#include "src/mpi/constants.def"
  };
  return kNames[static_cast<int>(constant)];
}

}  // namespace mpifuzz
