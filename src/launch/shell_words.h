#pragma once

#include <string>
#include <vector>

namespace mpifuzz {

// Quoted where a POSIX shell needs it.
std::string ShellWord(const std::string& word);
std::string ShellLine(std::vector<std::string> words);

// As exec takes them.
inline std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace mpifuzz
