#pragma once

#include <functional>

#include "src/case/case.h"

namespace mpifuzz {

// The case with no setting and no route that it could do without. It stands apart from the other reducers
// because each try costs a launch, so it makes few.
Case DropSettings(Case c, const std::function<bool(const Case&)>& still_fails);

}  // namespace mpifuzz
