// Prints a case as a standalone C99 program that exits 0 on a correct library.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/case/case.h"
#include "src/plan/failure.h"

namespace mpifuzz {

struct ProgramNotes {
  std::string title;
  std::string library;           // Where it was seen; may be empty.
  std::vector<std::string> env;  // NAME=VALUE.
  // For a failure that needs more than its own calls: junk on the stack, or the calls of the other checks.
  bool with_context = false;
};

// Given a failure, the program makes only the check that failed. Otherwise it makes all of them.
// Whenever it fails, it has printed a line with the word "expected".
std::string EmitC(const Case& c, const ProgramNotes& notes, const std::optional<Failure>& failure = {});

}  // namespace mpifuzz
