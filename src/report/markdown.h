#pragma once

#include <string>

#include "src/store/finding.h"

namespace mpifuzz {

// On one line, and with nothing in it that Markdown would act on.
std::string MarkdownText(const std::string& text);

// The text of report.md.
std::string MarkdownReport(const Finding& finding);

}  // namespace mpifuzz
