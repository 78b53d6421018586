#include "src/launch/shell_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace mpifuzz {

std::string ShellWord(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("_-+=/.,:^").contains(c);
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string ShellLine(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), ShellWord);
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace mpifuzz
