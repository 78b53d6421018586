// Lowers a collective.
#pragma once

#include <memory>

#include "src/plan/operation_part.h"

namespace mpifuzz {

std::unique_ptr<OperationPart> CollectivePart(ProgramState& state, const Collective& step,
                                              Requests& requests);

}  // namespace mpifuzz
