// The known bugs that the library suite and the in-process targets step around.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/steer/traits.h"

namespace mpifuzz {

// The patterns of the bugs in `corpus` that this version is expected to have, and those of the baseline that
// MPIFUZZ_BASELINE names. Throws InputError.
std::vector<Traits> ExpectedFailures(const std::filesystem::path& corpus, const std::string& library);

// Features that the properties of programs leave out. Their bugs leave stray messages or freed objects
// behind, and then fail cases that are not to blame.
inline const std::vector<std::string> kRiskyInPrograms = {"empty",  "negative",   "lifetime",      "bottom",
                                                          "exotic", "misaligned", "null-arguments"};

}  // namespace mpifuzz
