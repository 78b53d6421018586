#pragma once

#include "src/case/case.h"

namespace mpifuzz {

// The steps of `earlier`, and then `c`. Just `c` if the two make no valid case.
Case AfterStepsOf(const Case& earlier, const Case& c);

}  // namespace mpifuzz
