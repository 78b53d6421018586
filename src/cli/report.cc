#include <fmt/format.h>

#include "src/cli/commands.h"
#include "src/report/page.h"
#include "src/store/out_dir.h"

namespace mpifuzz {

ExitStatus ReportCommand(const Arguments& arguments) {
  const OutDir out = OutDir::Existing(arguments.out);
  out.SavePage(HtmlPage(out.ReadStats(), out.ReadFindings(false)));
  fmt::print("{}\n", out.page().string());
  return kNothingFound;
}

}  // namespace mpifuzz
