// What an accumulating call asks of its datatypes.
#pragma once

#include <optional>
#include <string_view>

#include "src/case/case.h"

namespace mpifuzz {

// The one predefined type that all the layouts are made of, empty parts included.
std::optional<TypeId> OnlyLeafOf(const TypeTable& types, const Operation& step);

// Gives the rule broken, or "".
std::string_view BrokenAccumulateRule(const TypeTable& types, const OneSided& step);

}  // namespace mpifuzz
