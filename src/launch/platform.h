// How a library was built, and the machine that it runs on, in words.
#pragma once

#include "src/launch/job.h"

namespace mpifuzz {

// `version` is what the library says of itself.
std::string DescribeBuild(const std::filesystem::path& wrapper, const std::string& version);
std::string DescribeSystem();
std::string DescribeProcessor();

// The variables of MPI libraries and their networks in this process's environment.
Strings InheritedSettings();

}  // namespace mpifuzz
