// From the command line to a library, and from a case file to its launch.
#pragma once

#include "src/case/case.h"
#include "src/cli/commands.h"
#include "src/launch/transports.h"

namespace mpifuzz {

// Throws InputError, and SetupError if --transport plainly cannot be had.
TargetOptions TargetOptionsOf(const Arguments& arguments, const std::string& library);

// Gives a case from a file the transport of the command line, if there is one, and fits its setup to the
// library. Gives what was left out, in words, or "". Throws Refused.
std::string FitSetup(const Arguments& arguments, Transports& transports, Case& c);

}  // namespace mpifuzz
