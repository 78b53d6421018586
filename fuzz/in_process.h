// Runs cases on an MPI library in this very process, as a world of one rank.
#pragma once

#include "src/engine/fuzz_target.h"

namespace mpifuzz {

// `target` is a name that SubjectOptions knows.
void StartInProcess(std::string_view target);

// Says what is wrong and aborts if the library fails the case. Leaves out what is no case of the target's
// subject, and what would meet one of the library's expected failures.
void CheckInProcess(std::string_view text);

}  // namespace mpifuzz
