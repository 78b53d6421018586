// Lines of C text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mpifuzz {

using Lines = std::vector<std::string>;

inline void Append(Lines& lines, const Lines& more) { lines.insert(lines.end(), more.begin(), more.end()); }

Lines Indented(Lines lines);

// Joins the lines, breaking long ones after commas.
std::string Wrapped(const Lines& lines);

// Text that cannot end its comment or its line.
std::string CommentText(std::string_view text);

}  // namespace mpifuzz
