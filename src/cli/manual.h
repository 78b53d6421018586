// The man page and the shells' completions, made from the command line's own description.
#pragma once

#include <string>
#include <vector>

namespace mpifuzz {

struct OptionHelp {
  std::string name;   // Such as "--mpi". Empty for a positional argument.
  std::string value;  // Such as "LIB". Empty for a flag.
  std::string about;
  std::vector<std::string> choices{};
};

struct CommandHelp {
  std::string name, about;
  std::vector<OptionHelp> options{};
};

std::string ManPage(const std::string& version, const std::vector<CommandHelp>& commands);
std::string BashCompletion(const std::vector<CommandHelp>& commands);
std::string ZshCompletion(const std::vector<CommandHelp>& commands);

}  // namespace mpifuzz
