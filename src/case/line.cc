#include "src/case/line.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

constexpr size_t kMaxWordLength = 64, kMaxTokenLength = 256;

bool IsWordCharacter(unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; }

}  // namespace

std::string Lowered(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

Line::Line(std::string_view file, int64_t number, std::string_view text)
    : file_(file), number_(number), rest_(text.substr(0, text.find('#'))) {}

bool Line::AtEnd() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
  return rest_.empty();
}

bool Line::Accept(char symbol) {
  if (AtEnd() || rest_.front() != symbol) return false;
  rest_.remove_prefix(1);
  return true;
}

void Line::Expect(char symbol) {
  if (!Accept(symbol)) FailExpecting(fmt::format("'{}'", symbol));
}

bool Line::NextIsNumber() {
  return !AtEnd() && (std::isdigit(static_cast<unsigned char>(rest_.front())) || rest_.front() == '-');
}

int64_t Line::Number() {
  if (!NextIsNumber()) FailExpecting("a whole number");
  int64_t value = 0;
  const char *const first = rest_.data(), *const last = first + rest_.size();
  const auto [end, error] = std::from_chars(first, last, value);
  if (error == std::errc::result_out_of_range || value == INT64_MIN) Fail("a number does not fit 64 bits");
  if (error != std::errc() || (end != last && (IsWordCharacter(*end) || *end == '.'))) {
    FailExpecting("a whole number");
  }
  rest_.remove_prefix(end - first);
  return value;
}

std::string Line::Word() {
  if (AtEnd() || !IsWordCharacter(rest_.front())) FailExpecting("a name");
  std::string word(rest_.begin(), std::ranges::find_if_not(rest_, IsWordCharacter));
  if (word.size() > kMaxWordLength) Fail("a name is limited to 64 characters");
  rest_.remove_prefix(word.size());
  return Lowered(std::move(word));
}

std::string Line::Token() {
  if (AtEnd()) return "";
  const std::string_view token = rest_.substr(0, rest_.find_first_of(" \t"));
  if (token.size() > kMaxTokenLength) Fail("a word is limited to 256 characters");
  rest_.remove_prefix(token.size());
  return std::string(token);
}

void Line::Fail(std::string_view problem) const {
  throw InputError(fmt::format("{}:{}: {}", file_, number_, problem));
}

void Line::FailExpecting(std::string_view wanted) {
  if (AtEnd()) Fail(fmt::format("expected {}, but the line ends", wanted));
  Fail(fmt::format("expected {} at {:?}", wanted, rest_.substr(0, 20)));
}

}  // namespace mpifuzz
