#pragma once

#include <string>

#include "src/store/finding.h"

namespace mpifuzz {

// The text of report.md.
std::string MarkdownReport(const Finding& finding);

}  // namespace mpifuzz
