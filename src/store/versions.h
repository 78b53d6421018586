// Reasons about library names such as "MPICH 4.0.2".
#pragma once

#include "src/store/finding.h"

namespace mpifuzz {

// "MPICH".
std::string_view ProductOf(std::string_view library);

// Unless one is Open MPI and the other of MPICH's family, which can fail alike but not for one cause.
bool MayShareCode(std::string_view a, std::string_view b);

// By product, then by version. A prerelease comes before its release.
bool VersionBefore(std::string_view a, std::string_view b);

// The newest release of its product that this mpifuzz knows of, or "".
std::string_view NewestReleaseOf(std::string_view library);

// Whether a case should fail on `library`, going by the latest version up to it that ran the case, or else by
// the earliest. Nothing if no version of its product did.
std::optional<bool> ExpectedToFail(const Results& results, std::string_view library);

// Whether a shipped bug should be in that library, or may be for all that is known.
bool MayAffect(const Finding& bug, std::string_view library);

// Such as "began in MPICH 4.1.2; ended in MPICH 5.0.2". Empty if no product has both results.
std::string ChangesIn(const Results& results);

// The libraries with that result, in order.
std::vector<std::string> LibrariesWith(Result result, const Results& results);

}  // namespace mpifuzz
