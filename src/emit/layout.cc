#include "src/emit/layout.h"

#include <fmt/format.h>

#include <sstream>

namespace mpifuzz {
namespace {

constexpr size_t kColumns = 120;

// The last space after a comma that is outside a string and within the line's width; else 0.
size_t BreakIn(std::string_view line, size_t columns) {
  size_t found = 0;
  bool in_string = false;
  for (size_t i = 1; i < line.size() && (i <= columns || found == 0); ++i) {
    if (line[i] == '"') in_string = !in_string;
    if (!in_string && line[i] == ' ' && line[i - 1] == ',') found = i;
  }
  return found;
}

}  // namespace

Lines Indented(Lines lines) {
  for (std::string& line : lines) line.insert(0, "  ");
  return lines;
}

Lines LinesOf(const std::string& text) {
  Lines lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

std::string TextOf(const Lines& lines) { return fmt::format("{}", fmt::join(lines, "\n")); }

Lines Block(const std::string& head, const Lines& body) {
  const bool simple = body.size() == 1 && !body[0].starts_with("if ") && !body[0].starts_with("for ") &&
                      !body[0].starts_with("EXPECT");
  if (simple && head.size() + body[0].size() < kColumns - 10) return {head + " " + body[0]};
  Lines lines = {head + " {"};
  lines.append_range(Indented(body));
  lines.emplace_back("}");
  return lines;
}

std::string Wrapped(const Lines& lines) {
  std::string text;
  for (std::string_view line : lines) {
    const std::string continuation(std::min(line.find_first_not_of(' '), line.size()) + 4, ' ');
    size_t columns = kColumns;
    while (line.size() > columns) {
      const size_t at = BreakIn(line, columns);
      if (at == 0) break;
      text.append(line.substr(0, at)).append("\n").append(continuation);
      line.remove_prefix(at + 1);
      columns = kColumns - continuation.size();
    }
    text.append(line).append("\n");
  }
  return text;
}

std::string CommentText(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const char last = safe.empty() ? ' ' : safe.back();
    // Comment marks, and the start of a trigraph.
    if ((last == '*' && c == '/') || (last == '/' && c == '*') || (last == '?' && c == '?')) safe += ' ';
    safe += static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? ' ' : c;
  }
  return safe;
}

}  // namespace mpifuzz
