// Checks of single options, as CLI11 takes them: each gives what is wrong, or "", and may tidy its argument.
#pragma once

#include <string>

namespace mpifuzz {

std::string CheckSetting(const std::string& setting);
std::string CheckTransport(std::string& name);
std::string CheckDecimal(std::string& number);

}  // namespace mpifuzz
