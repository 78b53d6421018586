// What every form of report says of a finding, as plain text.
#pragma once

#include "src/store/finding.h"

namespace mpifuzz {

struct Fact {
  std::string_view label;
  std::string text;
};

// Those that are known, about the fault, other libraries and the machine.
std::vector<Fact> FaultFacts(const Finding& finding);
std::vector<Fact> VersionFacts(const Finding& finding);
std::vector<Fact> PlatformFacts(const Finding& finding);

// repro.c, without the names that the settings in its header may hold.
std::string PublicProgram(const Finding& finding);

std::string_view HeadingOfStacks(const Finding& finding);

}  // namespace mpifuzz
