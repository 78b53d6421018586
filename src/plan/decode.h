// Lowers MPI_Type_get_envelope and MPI_Type_get_contents, with their checks.
#pragma once

#include <optional>

#include "src/plan/builder.h"

namespace mpifuzz {

void GetEnvelope(Builder& builder, const Query& query, Operand handle);

struct KeptPart {
  int64_t index;
  Operand variable;
};

// Frees the derived handles that come back, except the one to keep.
void GetContents(Builder& builder, const Query& query, Operand handle, std::optional<KeptPart> kept = {});

}  // namespace mpifuzz
