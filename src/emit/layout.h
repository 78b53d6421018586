// Lines of C text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mpifuzz {

using Lines = std::vector<std::string>;

Lines Indented(Lines lines);
Lines LinesOf(const std::string& text);
std::string TextOf(const Lines& lines);

// A loop or a branch: on one line if the body is one simple statement, else with braces.
Lines Block(const std::string& head, const Lines& body);

// Joins the lines, breaking long ones after commas.
std::string Wrapped(const Lines& lines);

// Text that cannot end its comment or its line.
std::string CommentText(std::string_view text);

}  // namespace mpifuzz
