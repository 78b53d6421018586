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

}  // namespace mpifuzz
