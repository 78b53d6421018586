// The figures of report.html, as inline SVG. They take their colours from the page's style.
#pragma once

#include "src/case/case.h"
#include "src/store/picture.h"

namespace mpifuzz {

std::string MemoryFigure(const Picture& picture);

// Ranks and what passes between them, step by step. `failed_step` and `failed_rank` may be -1.
std::string TimelineFigure(const Case& c, int failed_step, int failed_rank);

struct Point {
  double seconds, value;
};
std::string PlotFigure(std::string_view title, const std::vector<Point>& points);

}  // namespace mpifuzz
