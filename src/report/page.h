#pragma once

#include "src/store/finding.h"
#include "src/store/stats.h"

namespace mpifuzz {

// The text of report.html, which needs no other file. The findings' cases must be valid.
std::string HtmlPage(const Stats& stats, std::vector<Finding> findings);

}  // namespace mpifuzz
