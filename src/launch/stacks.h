// Where hung and crashed ranks are.
#pragma once

#include <span>
#include <string>

#include "src/wire/control.h"

namespace mpifuzz {

// Has those that are in a call write it and their stacks to their states.
void AskForStacks(std::span<RankState> states);

// Their answers. Ranks that gave the same one are listed together.
std::string DescribeStacks(std::span<const RankState> states);

// What a rank wrote when it got a signal, or "".
std::string StackOfFault(std::span<const RankState> states);

}  // namespace mpifuzz
