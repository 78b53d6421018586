// One rank's plan as C statements.
#pragma once

#include <optional>

#include "src/emit/declarations.h"
#include "src/plan/failure.h"

namespace mpifuzz {

// Narrows a program to what shows one failure.
struct Focus {
  Failure failure;
  Op op;                      // That failed, in the plan of failure.rank.
  bool with_context = false;  // See ProgramNotes.
};

// By thread, with the main one first. Without a focus they make every check.
std::vector<Lines> StatementsOf(const Plan& plan, const std::optional<Focus>& focus,
                                Declarations& declarations);

}  // namespace mpifuzz
