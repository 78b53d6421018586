// Lowers the making of grids and graphs, and the questions about them.
#pragma once

#include "src/case/groups.h"
#include "src/plan/builder.h"

namespace mpifuzz {

// For a member of the parent, which has `size` of them.
void MakeTopology(Builder& b, const CommLevel& level, int size, const Groups& made, Operand parent,
                  Operand result);

// For a member of the result. Does nothing if it has no topology.
void CheckTopology(Builder& b, const CommLevel& level, const Groups& made, Operand comm);

}  // namespace mpifuzz
