// Lowers the questions that a program can ask about a type or a status.
#pragma once

#include "src/plan/handles.h"

namespace mpifuzz {

void LowerQuery(Builder& builder, Handles& handles, const Query& query);

// Ends the plan early unless the library gives `type` the extent that the case assumes.
void AssumeExtent(Builder& builder, Handles& handles, TypeId type);

// Calls MPI_Get_count and MPI_Get_elements, as the transfer asks, on the status of its typed receive.
void AskStatus(Builder& builder, const Transfer& transfer, Operand status, Operand type);

}  // namespace mpifuzz
