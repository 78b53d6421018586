#include <fmt/format.h>

#include <cmath>

#include "src/report/figures.h"
#include "src/report/markup.h"

namespace mpifuzz {
namespace {

// 1, 2 or 5 times a power of ten, so that at most four steps reach `most`.
double TickStep(double most) {
  const double least = std::max(most / 4, 1.0), power = std::pow(10, std::floor(std::log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

std::string Short(double value) {
  return value >= 1e6   ? fmt::format("{:g}M", value / 1e6)
         : value >= 1e3 ? fmt::format("{:g}k", value / 1e3)
                        : fmt::format("{:g}", value);
}

}  // namespace

std::string PlotFigure(std::string_view title, const std::vector<Point>& points) {
  constexpr double kLeft = 44, kRight = 320, kTop = 10, kBottom = 140;
  double last_s = 1, most = 1;
  for (const Point& point : points)
    last_s = std::max(last_s, point.seconds), most = std::max(most, point.value);
  const double step = TickStep(most), steps = std::ceil(most / step);
  const auto x = [&](double seconds) { return kLeft + (kRight - kLeft) * seconds / last_s; };
  const auto y = [&](double value) { return kBottom - (kBottom - kTop) * value / (steps * step); };
  std::string svg, line;
  for (int tick = 0; tick <= steps; ++tick) {
    svg += fmt::format(
        R"(<line class="rule" x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/><text class="side" x="{3}" y="{4:.1f}">{5}</text>)",
        kLeft, kRight, y(tick * step), kLeft - 4, y(tick * step) + 4, Short(tick * step));
  }
  const auto [unit_s, unit] = last_s > 3 * 3600 ? std::pair(3600, "h")
                              : last_s > 180    ? std::pair(60, "min")
                                                : std::pair(1, "s");
  const double time_step = TickStep(last_s / unit_s);
  for (int tick = 0; tick * time_step * unit_s <= last_s; ++tick) {
    svg += fmt::format(R"(<text class="byte" x="{:.1f}" y="156">{:g} {}</text>)",
                       x(tick * time_step * unit_s), tick * time_step, unit);
  }
  for (const Point& point : points) line += fmt::format("{:.1f},{:.1f} ", x(point.seconds), y(point.value));
  return fmt::format(
      R"(<figure class="plot"><figcaption>{0}</figcaption><svg role="img" aria-label="{0}" viewBox="0 0 345 162">)"
      R"({1}<polyline class="arrow" points="{2}"/></svg></figure>)",
      MarkupText(title), svg, line);
}

}  // namespace mpifuzz
