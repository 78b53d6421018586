#include "src/emit/emit_c.h"

#include <fmt/format.h>

#include "src/case/parse.h"
#include "src/cli/commands.h"

namespace mpifuzz {

ExitStatus EmitCCommand(const Arguments& arguments) {
  const Case c = ReadCase(arguments.cases.front());
  ProgramNotes notes{.title = "Exits 0 on a correct MPI library, and otherwise says what it expected"};
  // Which variables choose a transport depends on the library.
  if (!c.setup.route.empty()) notes.title += ". It is meant to run over " + c.setup.route;
  for (const Setting& setting : c.setup.settings) notes.env.append_range(setting.Variables());
  fmt::print("{}", EmitC(c, notes));
  return kNothingFound;
}

}  // namespace mpifuzz
