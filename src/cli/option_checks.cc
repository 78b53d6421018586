#include "src/cli/option_checks.h"

#include <regex>

#include "src/case/line.h"
#include "src/case/setup.h"

namespace mpifuzz {

std::string CheckSetting(const std::string& setting) {
  const std::string name = setting.substr(0, setting.find('='));
  return name != setting && std::regex_match(name, std::regex("[A-Za-z_][A-Za-z0-9_]*"))
             ? ""
             : "'" + setting + "' is not NAME=VALUE";
}

std::string CheckTransport(std::string& name) {
  name = Lowered(name);
  return name == "self" || name == "native" || IsRouteName(name)
             ? ""
             : "'" + name + "' is not self, shm, tcp, ib or native";
}

// CLI11 alone would read -1 as a huge number and 010 as eight.
std::string CheckDecimal(std::string& number) {
  if (number.empty() || number.find_first_not_of("0123456789") != std::string::npos)
    return "'" + number + "' is not a whole number of 0 or more";
  number.erase(0, std::min(number.find_first_not_of('0'), number.size() - 1));
  return number.size() < 20 || (number.size() == 20 && number <= std::to_string(UINT64_MAX))
             ? ""
             : number + " is too large";
}

}  // namespace mpifuzz
