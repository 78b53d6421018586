// Lowers a step of MPI-IO.
#pragma once

#include <memory>

#include "src/plan/operation_part.h"

namespace mpifuzz {

std::unique_ptr<OperationPart> FilePart(ProgramState& state, const FileAccess& step, Requests& requests);

}  // namespace mpifuzz
