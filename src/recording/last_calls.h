// One case of the most recent calls of all ranks.
#pragma once

#include "src/case/case.h"
#include "src/recording/recording.h"

namespace mpifuzz {

// It has no steps if there were none. A step has both ends of a message, and a completion takes all that is
// pending, so the case is valid whatever the program did.
Case CaseOfLastCalls(const Recording& recording, Omissions& omissions);

}  // namespace mpifuzz
