// A regular expression of ECMAScript. Keeps <regex>, which is slow to compile, in one file.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace mpifuzz {

class Expression {
 public:
  Expression() = default;                 // Is found in any text.
  explicit Expression(std::string text);  // Throws std::runtime_error.

  bool FoundIn(const std::string& text) const;
  bool Matches(const std::string& whole) const;
  // The first group of each match.
  std::vector<std::string> GroupsIn(const std::string& text) const;

  const std::string& text() const { return text_; }

 private:
  struct Compiled;

  std::string text_;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace mpifuzz
