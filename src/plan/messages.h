// Lowers the calls of a `messages` step.
#pragma once

#include <memory>

#include "src/plan/operation_part.h"

namespace mpifuzz {

// Sends and receives that are calls of their own.
std::unique_ptr<OperationPart> SeparateMessages(ProgramState& state, const Messages& step,
                                                Requests& requests);

// MPI_Sendrecv and its relatives.
std::unique_ptr<OperationPart> CombinedMessages(ProgramState& state, const Messages& step,
                                                Requests& requests);

std::unique_ptr<OperationPart> PartitionedMessages(ProgramState& state, const Messages& step,
                                                   Requests& requests);

}  // namespace mpifuzz
