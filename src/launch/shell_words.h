#pragma once

#include <string>
#include <vector>

namespace mpifuzz {

// Quoted where a POSIX shell needs it.
std::string ShellWord(const std::string& word);
std::string ShellLine(std::vector<std::string> words);

}  // namespace mpifuzz
