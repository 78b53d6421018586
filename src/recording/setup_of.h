#pragma once

#include "src/recording/recording.h"
#include "src/tune/tuning.h"

namespace mpifuzz {

// The route and the settings of the profiles that the ranks had. Only those are kept in cases, since the
// values of others can name hosts and folders.
Setup SetupOf(const Recording& recording, const Tuning& tuning);

}  // namespace mpifuzz
