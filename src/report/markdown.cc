#include "src/report/markdown.h"

#include <fmt/format.h>

#include "src/report/phrases.h"

namespace mpifuzz {
namespace {

// In a fence longer than any run of backticks inside.
std::string Fenced(const std::string& text, std::string_view language = "") {
  std::string fence = "```";
  while (text.contains(fence)) fence += '`';
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence, language, text, text.ends_with('\n') ? "" : "\n");
}

std::string Section(std::string_view heading, const std::string& body) {
  return fmt::format("\n## {}\n\n{}", heading, body);
}

std::string Bullets(const std::vector<Fact>& facts) {
  std::string text;
  for (const Fact& fact : facts) text += fmt::format("- {}: {}\n", fact.label, MarkdownText(fact.text));
  return text;
}

// The rows of the window that have a wrong byte.
std::string HexRows(const Picture& picture) {
  constexpr int64_t kRow = 16;
  std::string text;
  for (int64_t first = 0; first < picture.window.bytes; first += kRow) {
    std::string expected, actual, marks;
    for (int64_t at = first; at < std::min(first + kRow, picture.window.bytes); ++at) {
      expected += fmt::format(" {:02x}", picture.expected[at]);
      actual += fmt::format(" {:02x}", picture.actual[at]);
      marks += picture.expected[at] == picture.actual[at] ? "   " : " ^^";
    }
    if (expected == actual) continue;
    marks.erase(marks.find_last_of('^') + 1);
    text += fmt::format("from byte {}\nexpected{}\nactual  {}\n        {}\n", picture.window.offset + first,
                        expected, actual, marks);
  }
  return text;
}

}  // namespace

std::string MarkdownText(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*<>[]&|").contains(c)) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string MarkdownReport(const Finding& finding) {
  std::string text = fmt::format("# {}\n\n{}", MarkdownText(finding.title), Bullets(FaultFacts(finding)));
  text += Section("Program", "Save it as `repro.c`. It exits 0 on a correct library.\n\n" +
                                 Fenced(finding.commands, "sh") + "\n" + Fenced(PublicProgram(finding), "c"));
  if (!finding.output.empty()) text += Section("Output", Fenced(finding.output));
  if (const Picture& picture = finding.wrong_bytes; !picture.caption.empty())
    text += Section("The first wrong bytes", Fenced(HexRows(picture)));
  if (!finding.stacks.empty()) text += Section(HeadingOfStacks(finding), Fenced(finding.stacks));
  text += Section("Other libraries and versions", Bullets(VersionFacts(finding)));
  text +=
      Section("Build and machine", Bullets(PlatformFacts(finding)) + "\n" + Fenced(finding.platform.build));
  text += Section("Case",
                  "mpifuzz found this. Saved as `input.case`, it runs with `mpifuzz replay input.case`.\n\n" +
                      Fenced(finding.case_text));
  if (!finding.variants.empty())
    text +=
        Section("Related cases", "These also fail, probably for the same reason. They are not confirmed.\n");
  for (const std::string& variant : finding.variants) text += "\n" + Fenced(variant);
  return text;
}

}  // namespace mpifuzz
