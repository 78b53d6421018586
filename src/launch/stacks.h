// Asks hung ranks where they are.
#pragma once

#include <span>
#include <string>

#include "src/wire/control.h"

namespace mpifuzz {

// The call and the stack of every rank. Those that give the same answer are listed together.
std::string CollectStacks(std::span<RankState> states);

}  // namespace mpifuzz
