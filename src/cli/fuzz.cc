#include "src/case/errors.h"
#include "src/cli/campaign_options.h"
#include "src/cli/display.h"

namespace mpifuzz {

ExitStatus FuzzCommand(const Arguments& arguments) {
  const CampaignOptions options = CampaignOptionsOf(arguments);
  const Target target(TargetOptionsOf(arguments, options));
  Display display(options);
  const CampaignResult result = RunCampaign(target, options, display.AsObserver());
  display.Ended(result);
  if (result.findings.empty() && !display.HadNoTime()) {
    if (result.stats.cases == 0) throw SetupError("the run ended before any case had run");
    if (result.stats.device_packets == 0)
      throw SetupError("ib carried nothing: the devices sent no packet during the search");
  }
  return StatusOf(result.findings, arguments.fail_on);
}

}  // namespace mpifuzz
