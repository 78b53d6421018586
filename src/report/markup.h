#pragma once

#include <string>
#include <string_view>

namespace mpifuzz {

// Stays text in an element or a quoted attribute of HTML, SVG or XML. Control characters and broken UTF-8
// are replaced.
std::string MarkupText(std::string_view text);

}  // namespace mpifuzz
