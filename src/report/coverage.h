// Which of a library's code a search has reached, by area, file and function.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace mpifuzz {

struct CoveredEdge {
  std::string_view function, file;  // Empty if unknown.
  bool reached;
};

struct CoverageReport {
  std::string summary;  // One line.
  std::string markdown;
};

CoverageReport ReportCoverage(const std::string& library, std::span<const CoveredEdge> edges);

}  // namespace mpifuzz
