// A second opinion on the model: type maps written out entry by entry, as the standard defines them.
// It shares no arithmetic with shape.cc and blocks.cc, on purpose.
#pragma once

#include <string>

#include "src/model/type_table.h"

namespace mpifuzz {

// What the model gets wrong about the first type where the two differ, or "" if they agree.
// Types of more than about 100,000 entries are passed over.
std::string DifferenceFromLiteralMaps(const TypeTable& types);

}  // namespace mpifuzz
