#include "src/emit/layout.h"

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

std::string Wrapped(const Lines& lines) {
  std::string text;
  for (std::string_view line : lines) {
    const std::string continuation(line.find_first_not_of(' ') + 4, ' ');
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
