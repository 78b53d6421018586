// Cases that access a file through the views that a recorded program set.
#pragma once

#include "src/recording/type_cases.h"

namespace mpifuzz {

// Calls `keep` for each, of which no two are equal.
void MakeFileCases(const Recording& recording, Omissions& omissions,
                   const std::function<void(const TypeCase&)>& keep);

}  // namespace mpifuzz
