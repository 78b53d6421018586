#include <fmt/format.h>

#include "src/report/figures.h"
#include "src/report/markup.h"

namespace mpifuzz {
namespace {

constexpr int64_t kBytesInRow = 32;
constexpr int kCell = 26, kMargin = 70, kMemoryWidth = kMargin + kBytesInRow * kCell + 2, kBarHeight = 56;

bool IsWrong(const Picture& picture, int64_t at) {
  return at < std::ssize(picture.actual) && picture.actual[at] != picture.expected[at];
}

std::string Bar(const Picture& picture) {
  const double scale =
      double{kBytesInRow * kCell} / static_cast<double>(std::max<int64_t>(picture.whole.bytes, 1));
  const auto box = [&](const ByteRange& range, std::string_view style, int top = 4, int height = 18) {
    return fmt::format(R"(<rect class="{}" x="{:.1f}" y="{}" width="{:.1f}" height="{}"/>)", style,
                       kMargin + static_cast<double>(range.offset - picture.whole.offset) * scale, top,
                       std::max(static_cast<double>(range.bytes) * scale, 2.0), height);
  };
  std::string svg = R"(<text class="side" x="64" y="17">all</text>)" + box(picture.whole, "gap");
  for (const ByteRange& range : picture.outline) svg += box(range, "even");
  for (int64_t at = 0; at < picture.window.bytes; ++at)
    svg += IsWrong(picture, at) ? box({picture.window.offset + at, 1}, "wrong") : "";
  if (picture.window.bytes > 0) svg += box(picture.window, "frame", 1, 24);
  return svg + fmt::format(R"(<text x="{}" y="38">{}</text><text class="side" x="{}" y="38">{}</text>)",
                           kMargin, picture.whole.offset, kMemoryWidth - 2, picture.whole.end());
}

std::string Cell(const Picture& picture, int64_t at, int64_t top) {
  const int64_t offset = picture.window.offset + at, x = kMargin + at % kBytesInRow * kCell;
  const auto element = std::ranges::find_if(
      picture.elements, [&](const Element& one) { return offset >= one.offset && offset < one.end(); });
  const bool in_gap = element == picture.elements.end();
  const std::string about = in_gap ? "no entry"
                                   : fmt::format("element {} of item {}, {}", element->number, element->item,
                                                 MarkupText(element->leaf));
  std::string svg = fmt::format(
      R"(<rect class="{}" x="{}" y="{}" width="{}" height="22"><title>Byte {}: {}</title></rect>)",
      in_gap                                          ? "gap"
      : (element - picture.elements.begin()) % 2 == 0 ? "even"
                                                      : "odd",
      x, top, kCell, offset, about);
  const auto label = [&](int64_t y, std::string_view style, const std::string& text) {
    svg +=
        fmt::format(R"(<text class="byte {}" x="{}" y="{}">{}</text>)", style, x + kCell / 2, top + y, text);
  };
  if (!in_gap && (offset == element->offset || at == 0)) label(15, "", std::to_string(element->number));
  if (picture.actual.empty()) return svg;
  if (IsWrong(picture, at))
    svg +=
        fmt::format(R"(<rect class="wrong" x="{}" y="{}" width="{}" height="17"/>)", x, top + 41, kCell - 1);
  label(36, "", fmt::format("{:02x}", picture.expected[at]));
  label(54, IsWrong(picture, at) ? "on-wrong" : "", fmt::format("{:02x}", picture.actual[at]));
  return svg;
}

}  // namespace

std::string MemoryFigure(const Picture& picture) {
  const bool has_values = !picture.actual.empty();
  const int64_t row_height = has_values ? 70 : 30,
                rows = (picture.window.bytes + kBytesInRow - 1) / kBytesInRow;
  const int bar_height = picture.window.bytes < picture.whole.bytes || rows == 0 ? kBarHeight : 0;
  std::string svg = bar_height > 0 ? Bar(picture) : "";
  for (int64_t at = 0; at < picture.window.bytes; ++at) {
    const int64_t top = bar_height + at / kBytesInRow * row_height;
    const auto side = [&](int64_t y, const std::string& text) {
      svg += fmt::format(R"(<text class="side" x="64" y="{}">{}</text>)", top + y, text);
    };
    if (at % kBytesInRow == 0) side(15, fmt::format("at {}", picture.window.offset + at));
    if (at % kBytesInRow == 0 && has_values) side(36, "expected"), side(54, "actual");
    svg += Cell(picture, at, top);
  }
  return fmt::format(
      R"(<figure class="memory"><figcaption>{0}. Entries are blue and numbered in type-map order; gaps are grey{1}.)"
      R"(</figcaption><svg role="img" aria-label="{0}" viewBox="0 0 {2} {3}" width="{2}">{4}</svg></figure>)",
      MarkupText(picture.caption), has_values ? "; wrong bytes are red" : "", kMemoryWidth,
      bar_height + rows * row_height, svg);
}

}  // namespace mpifuzz
