#include "src/report/page.h"

#include <fmt/format.h>

#include <set>

#include "src/case/parse.h"
#include "src/report/figures.h"
#include "src/report/layout.h"
#include "src/report/markup.h"
#include "src/report/page_assets.h"
#include "src/report/phrases.h"
#include "src/store/versions.h"

namespace mpifuzz {
namespace {

std::string Plots(const Stats& stats) {
  if (stats.timeline.empty()) return "";
  std::vector<Point> findings, coverage, speed;
  Sample last;
  for (const Sample& sample : stats.timeline) {
    findings.push_back({sample.wall_s, static_cast<double>(last.findings)});
    findings.push_back({sample.wall_s, static_cast<double>(sample.findings)});
    coverage.push_back({sample.wall_s, static_cast<double>(sample.coverage)});
    if (sample.wall_s > last.wall_s) {
      const double transfers = static_cast<double>(sample.transfers) - static_cast<double>(last.transfers);
      speed.push_back({sample.wall_s, transfers / std::max(sample.wall_s - last.wall_s, 1e-3)});
    }
    last = sample;
  }
  return fmt::format(
      R"(<div class="plots">{}{}{}</div>)", PlotFigure("Findings", findings),
      PlotFigure(stats.edges ? "Coverage: edges of the library" : "Coverage: MPI functions called", coverage),
      PlotFigure("Speed: checked transfers a second", speed));
}

std::string Link(const Finding& finding) {
  return fmt::format(R"(<a href="#f-{}">{}</a>)", MarkupText(finding.id), MarkupText(finding.title));
}

std::string Choice(std::string_view what, const auto& names) {
  std::string html =
      fmt::format(R"(<select id="{0}" aria-label="{0}"><option value="">Any {0}</option>)", what);
  for (const std::string_view name : names) html += fmt::format("<option>{}</option>", name);
  return html + "</select>";
}

std::string FindingTable(const std::vector<Finding>& findings) {
  std::string headings, rows;
  for (const char* heading : {"Harm", "Verdict", "Finding", "Known bug", "Ranks", "Hits", "First seen"})
    headings += fmt::format("<th{}><button>{}</button></th>",
                            headings.empty() ? R"( aria-sort="ascending")" : "", heading);
  for (const Finding& f : findings) {
    rows += fmt::format(
        R"(<tr data-article="f-{0}" data-more="{0} {1}"><td class="word" data-key="{2}">{3}</td><td class="word">{4}</td>)"
        R"(<td>{5}</td><td>{6}</td><td data-key="{7}">{7}</td><td class="word" data-key="{8}">{8}</td>)"
        R"(<td data-key="{9:.3f}">{9:.0f} s</td></tr>)"
        "\n",
        MarkupText(f.id), MarkupText(f.observed), &f - findings.data(), MarkupText(f.kind), NameOf(f.verdict),
        Link(f), MarkupText(f.known), f.ranks, f.hits, f.first_seen_s);
  }
  return fmt::format(
      R"(<h2>Findings</h2><div class="filters"><input id="words" type="search" placeholder="Filter" aria-label="Filter">)"
      R"({}{}<span id="shown" class="note"></span></div><div class="wide"><table id="findings"><thead><tr>{}</tr></thead>)"
      "<tbody>\n{}</tbody></table></div>",
      Choice("kind", kKindsByHarm), Choice("verdict", NamesOf(Verdict{})), headings, rows);
}

std::string LibraryTable(const std::vector<Finding>& findings) {
  std::set<std::string, decltype(&VersionBefore)> libraries(VersionBefore);
  for (const Finding& finding : findings) {
    for (const auto& [library, result] : finding.libraries) libraries.insert(library);
  }
  if (libraries.size() < 2) {
    return R"(<h2>Libraries</h2><p class="note">No other library was tried. <code>mpifuzz replay DIR --mpi A --mpi B</code> )"
           "adds a table here.</p>";
  }
  std::string html = R"(<h2>Libraries</h2><div class="wide"><table id="libraries"><tr><th>Finding</th>)";
  for (const std::string& library : libraries) html += fmt::format("<th>{}</th>", MarkupText(library));
  html += "<th>Changes</th></tr>\n";
  for (const Finding& finding : findings) {
    html += fmt::format("<tr><td>{}</td>", Link(finding));
    for (const std::string& library : libraries) {
      const auto result = finding.libraries.find(library);
      html += fmt::format(R"(<td class="word {0}">{0}</td>)",
                          result == finding.libraries.end() ? "" : NameOf(result->second));
    }
    html += fmt::format("<td>{}</td></tr>\n", MarkupText(ChangesIn(finding.libraries)));
  }
  return html + "</table></div>";
}

std::string BaselineTable(const std::vector<BaselineStatus>& baseline) {
  if (baseline.empty()) return "";
  std::string html =
      "<h2>Baseline</h2><table><tr><th>Now</th><th>Harm</th><th>Known finding</th><th>Hits</th></tr>\n";
  for (const BaselineStatus& known : baseline) {
    html += fmt::format(
        R"(<tr><td class="word{}">{}</td><td class="word">{}</td><td>{}</td><td class="word">{}</td></tr>)"
        "\n",
        known.standing == Standing::kFixed ? " passes" : "", NameOf(known.standing), MarkupText(known.kind),
        MarkupText(known.title), known.hits);
  }
  return html + "</table>";
}

std::string FactList(const std::vector<Fact>& facts) {
  std::string html = "<dl>";
  for (const Fact& fact : facts) {
    const bool is_link = fact.label == "Upstream" && fact.text.starts_with("https://");
    html +=
        fmt::format(fmt::runtime(is_link ? R"(<dt>{0}</dt><dd><a rel="noreferrer" href="{1}">{1}</a></dd>)"
                                         : "<dt>{}</dt><dd>{}</dd>"),
                    fact.label, MarkupText(fact.text));
  }
  return html + "</dl>";
}

std::string Folded(std::string_view summary, const std::string& text, const std::string& html_before = "") {
  return text.empty() ? ""
                      : fmt::format("<details><summary>{}</summary>{}<pre>{}</pre></details>", summary,
                                    html_before, MarkupText(text));
}

std::string FiguresOf(const Finding& finding) {
  const Case c = ParseCase(finding.case_text, finding.id);
  if (c.steps.empty()) return "";
  const bool has_step = finding.step >= 0 && finding.step < std::ssize(c.steps);
  const std::optional<TypeId> type =
      DeepestTypeOf(c.types, has_step ? c.steps[finding.step] : c.steps.back());
  const bool has_bytes = !finding.wrong_bytes.caption.empty();
  std::string html = has_bytes ? MemoryFigure(finding.wrong_bytes) : "";
  if (type && (!has_bytes || !IsLeaf(*type))) html += MemoryFigure(PictureOfType(c.types, *type));
  return c.ranks > 1 ? html + TimelineFigure(c, finding.step, finding.rank) : html;
}

std::string Article(const Finding& f) {
  return fmt::format(
      R"(<article id="f-{0}"><h3>{1}</h3><p class="note">{2}, in findings/{0}</p>{3}{4}{5}{6}{7}{8}{9}{10}{11}</article>)"
      "\n",
      MarkupText(f.id), MarkupText(f.title), MarkupText(f.kind), FactList(FaultFacts(f)), FiguresOf(f),
      Folded("repro.c", PublicProgram(f)), Folded("Commands", f.commands), Folded("Output", f.output),
      Folded(HeadingOfStacks(f), f.stacks), Folded("Case", f.case_text),
      Folded("Related cases", fmt::format("{}", fmt::join(f.variants, "\n"))),
      Folded("Versions, build and machine", f.platform.build,
             FactList(VersionFacts(f)) + FactList(PlatformFacts(f))));
}

}  // namespace

std::string HtmlPage(const Stats& stats, std::vector<Finding> findings) {
  std::ranges::sort(findings, ListedBefore);
  std::string articles;
  for (const Finding& finding : findings) articles += Article(finding);
  const std::string library =
      MarkupText(stats.library.empty() && !findings.empty() ? findings[0].library : stats.library);
  std::string summary =
      fmt::format("{} finding{}, {} confirmed.", findings.size(), findings.size() == 1 ? "" : "s",
                  std::ranges::count(findings, Verdict::kViolation, &Finding::verdict));
  if (!stats.library.empty()) {
    summary += fmt::format(
        " It took {:.0f} s for {} cases and {} checked transfers, last with seed {} and the engine {}.",
        stats.wall_s, stats.cases, stats.transfers, stats.seed, MarkupText(stats.engine));
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>mpifuzz: {0}</title><style>{1}</style></head>
<body><h1>mpifuzz: {0}</h1><p>{2}</p>
{3}
{4}
{5}
{6}
<div id="details">
{7}</div>
<script>{8}</script></body></html>
)",
                     library, kPageStyle, summary, Plots(stats), FindingTable(findings),
                     BaselineTable(stats.baseline), findings.empty() ? "" : LibraryTable(findings), articles,
                     kPageScript);
}

}  // namespace mpifuzz
