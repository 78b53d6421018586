// One rank's part in a one-sided step: it is the origin of one call, and the target of another.
#pragma once

#include <memory>

#include "src/plan/operation_part.h"

namespace mpifuzz {

std::unique_ptr<OperationPart> OneSidedPart(ProgramState& state, const OneSided& step, Requests& requests);

}  // namespace mpifuzz
