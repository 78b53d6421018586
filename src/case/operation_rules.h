// Which options of messages and collectives go together. Each function gives the rule broken, or "".
// They are quick, and do not look at the layouts.
#pragma once

#include <string_view>

#include "src/case/case.h"
#include "src/case/groups.h"

namespace mpifuzz {

std::string_view BrokenOptionRule(const Completion& completion);
std::string_view BrokenOptionRule(const Messages& step, const Groups& groups);
std::string_view BrokenOptionRule(const Collective& step, const Groups& groups);
std::string_view BrokenOptionRule(const OneSided& step, const Groups& groups);
std::string_view BrokenOptionRule(const FileAccess& step, const Groups& groups);

}  // namespace mpifuzz
