// Loops that visit a set of offsets.
#pragma once

#include "src/emit/layout.h"

namespace mpifuzz {

// Runs `statement` with `i` at each offset, in few loops: by address, or by place within each `period`.
Lines ForOffsets(std::vector<int64_t> offsets, int64_t period, const std::string& statement);

}  // namespace mpifuzz
