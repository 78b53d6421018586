// The known bugs of each library version, which the library suite steps around. A list is a text file of
// patterns, one to a line, as trait names.
#pragma once

#include <string>
#include <vector>

#include "src/steer/traits.h"

namespace mpifuzz {

// Relative to the checkout.
std::string ExpectedFailuresPath(const std::string& library);

// Empty if the version has no list. Throws InputError.
std::vector<Traits> ReadExpectedFailures(const std::string& path);

// Features that the properties of programs leave out. Their bugs leave stray messages or freed objects
// behind, and then fail cases that are not to blame.
inline const std::vector<std::string> kRiskyInPrograms = {"empty",  "negative",   "lifetime",      "bottom",
                                                          "exotic", "misaligned", "null-arguments"};

}  // namespace mpifuzz
