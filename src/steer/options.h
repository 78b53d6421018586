// Numbers the options of program steps, so that each can be a trait: a verb, `key=value` for a choice, or
// `key` for anything else that is not at its default.
#pragma once

#include <functional>
#include <string_view>

#include "src/case/case.h"

namespace mpifuzz {

constexpr int kMaxOptions = 200;

// Empty for a number that is not in use.
std::string_view NameOfOption(int option);

// Visits those of the step and of its communicator.
void ForEachOption(const Step& step, const std::function<void(int)>& visit);

}  // namespace mpifuzz
