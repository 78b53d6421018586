// From the command line to libraries, launches and known findings.
#pragma once

#include "src/case/case.h"
#include "src/cli/commands.h"
#include "src/launch/transports.h"
#include "src/store/finding.h"

namespace mpifuzz {

// Throws InputError, and SetupError if --transport plainly cannot be had.
TargetOptions TargetOptionsOf(const Arguments& arguments, const std::string& library);

// Those of --compare, which get neither the variables nor the launch line of the library under test.
std::vector<TargetOptions> ComparedTargets(const Arguments& arguments);

// Gives a case from a file the transport of the command line, if there is one.
void ApplyTransport(const Arguments& arguments, Case& c);

// "shipped" stands for the known bugs, unless a file has that name.
std::filesystem::path PathOfFindings(const std::string& name);

// Those of every --baseline. Throws InputError.
std::vector<Finding> BaselineOf(const Arguments& arguments);

}  // namespace mpifuzz
