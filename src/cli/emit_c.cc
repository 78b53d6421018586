#include "src/emit/emit_c.h"

#include <fmt/format.h>

#include "src/case/parse.h"
#include "src/cli/commands.h"

namespace mpifuzz {

ExitStatus EmitCCommand(const Arguments& arguments) {
  fmt::print("{}", EmitC(ReadCase(arguments.cases.front()),
                         {.title = "Exits 0 on a correct MPI library, and otherwise says what it expected"}));
  return kNothingFound;
}

}  // namespace mpifuzz
