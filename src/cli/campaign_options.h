// From the command line to a campaign.
#pragma once

#include "src/campaign/campaign.h"
#include "src/cli/commands.h"

namespace mpifuzz {

// Throws InputError and SetupError.
CampaignOptions CampaignOptionsOf(const Arguments& arguments);

// With the limit of memory that goes with `options`.
TargetOptions TargetOptionsOf(const Arguments& arguments, const CampaignOptions& options);

ExitStatus StatusOf(const std::vector<Finding>& findings, const std::string& fail_on);

}  // namespace mpifuzz
