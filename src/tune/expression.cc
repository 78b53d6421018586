#include "src/tune/expression.h"

#include <regex>

namespace mpifuzz {

struct Expression::Compiled {
  std::regex regex;
};

Expression::Expression(std::string text)
    : text_(std::move(text)), compiled_(std::make_shared<Compiled>(Compiled{std::regex(text_)})) {}

bool Expression::FoundIn(const std::string& text) const {
  return compiled_ == nullptr || std::regex_search(text, compiled_->regex);
}

bool Expression::Matches(const std::string& whole) const {
  return compiled_ != nullptr && std::regex_match(whole, compiled_->regex);
}

std::vector<std::string> Expression::GroupsIn(const std::string& text) const {
  if (compiled_ == nullptr) return {};
  return {std::sregex_token_iterator(text.begin(), text.end(), compiled_->regex, 1), {}};
}

}  // namespace mpifuzz
