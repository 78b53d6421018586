#include "src/report/markdown.h"

#include <fmt/format.h>

namespace mpifuzz {
namespace {

// In a fence longer than any run of backticks inside.
std::string Fenced(const std::string& text, std::string_view language = "") {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence, language, text, text.ends_with('\n') ? "" : "\n");
}

}  // namespace

std::string MarkdownText(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*<>[]&|").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string MarkdownReport(const Finding& finding) {
  std::string text =
      fmt::format("# {}\n\n- Library: {}\n- Verdict: {}\n- Ranks: {}\n- Observed: {}\n- Rule: {}\n",
                  MarkdownText(finding.title), MarkdownText(finding.library), NameOf(finding.verdict),
                  finding.ranks, MarkdownText(finding.observed), MarkdownText(finding.rule));
  if (!finding.transport.empty()) text += fmt::format("- Transport: {}\n", MarkdownText(finding.transport));
  if (!finding.remark.empty()) text += fmt::format("\n{}\n", MarkdownText(finding.remark));
  text += "\n## Program\n\n`repro.c` exits 0 on a correct library.\n\n" + Fenced(finding.commands, "sh") +
          "\n" + Fenced(finding.program, "c");
  if (!finding.output.empty()) text += "\n## Output\n\n" + Fenced(finding.output);
  if (!finding.stacks.empty())
    text +=
        std::string(finding.kind == "hang" ? "\n## Where the ranks were\n\n" : "\n## Sanitizer report\n\n") +
        Fenced(finding.stacks);
  text += "\n## Case\n\n`mpifuzz replay input.case` runs this.\n\n" + Fenced(finding.case_text);
  if (!finding.variants.empty())
    text += "\n## Related cases\n\nThese also fail, probably for the same reason. They are not confirmed.\n";
  for (const std::string& variant : finding.variants) text += "\n" + Fenced(variant);
  return text;
}

}  // namespace mpifuzz
