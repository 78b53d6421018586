// The style and the script of report.html.
#pragma once

#include <string_view>

namespace mpifuzz {

constexpr std::string_view kPageStyle = R"css(
:root { color-scheme: light dark; --ink: #1c2128; --soft: #59636e; --paper: #fff; --panel: #f4f6f8; --rule: #d1d9e0;
  --blue: #0a5fc2; --even: #a9cdf7; --odd: #d3e5fb; --red: #c4202b; --pink: #fde8e8; --green: #e0f4e4; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --soft: #9aa5b1; --paper: #12161c; --panel: #1d232b; --rule: #39424d;
    --blue: #6cb0ff; --even: #27548a; --odd: #1c3a5f; --red: #d9363e; --pink: #452024; --green: #1b3524; }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 1120px;
  margin: 0 auto; padding: 8px 20px 60px; }
a { color: var(--blue); }
h2 { margin-top: 32px; } h4 { margin: 16px 0 4px; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: 5px 8px; border-bottom: 1px solid var(--rule); }
td { overflow-wrap: anywhere; min-width: 3.2em; }
td.word, th { white-space: nowrap; }
th button { all: unset; cursor: pointer; } th button:focus-visible { outline: 2px solid var(--blue); }
th[aria-sort=ascending] button::after { content: " \25B4"; } th[aria-sort=descending] button::after { content: " \25BE"; }
td.fails { background: var(--pink); } td.passes { background: var(--green); }
#libraries th { white-space: normal; } #libraries td:first-child { min-width: 22em; }
.wide { overflow-x: auto; }
.filters { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; margin-bottom: 8px; }
input, select { font: inherit; padding: 3px 6px; }
article { border-top: 2px solid var(--rule); margin-top: 28px; content-visibility: auto; contain-intrinsic-size: auto 700px; }
article h3 { overflow-wrap: anywhere; }
dl { display: grid; grid-template-columns: minmax(7em, max-content) 1fr; gap: 2px 14px; }
dt, figcaption, .note { color: var(--soft); } dd { margin: 0; overflow-wrap: anywhere; }
pre { background: var(--panel); padding: 10px; overflow-x: auto; font-size: 13px; margin: 4px 0; }
summary { cursor: pointer; margin-top: 6px; }
figure { margin: 14px 0; } figcaption { margin-bottom: 4px; } svg { max-width: 100%; }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(280px, 1fr)); gap: 12px; }
svg text { font: 12px ui-monospace, monospace; fill: var(--ink); pointer-events: none; }
svg .side { text-anchor: end; fill: var(--soft); } svg .byte { text-anchor: middle; } svg .on-wrong { fill: #fff; }
.gap { fill: var(--panel); stroke: var(--rule); } .even { fill: var(--even); } .odd { fill: var(--odd); }
.wrong { fill: var(--red); } .failed { fill: var(--red); opacity: .12; } .dot { fill: var(--blue); }
.frame { fill: none; stroke: var(--ink); } .rule { stroke: var(--rule); }
.arrow { fill: none; stroke: var(--blue); stroke-width: 1.8; }
)css";

constexpr std::string_view kPageScript = R"js(
const table = document.getElementById("findings");
const rows = [...table.tBodies[0].rows];
const [words, kind, verdict] = ["words", "kind", "verdict"].map(id => document.getElementById(id));
const articleOf = row => document.getElementById(row.dataset.article);

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = (row.textContent + " " + row.dataset.more).toLowerCase();
    row.hidden = articleOf(row).hidden = !(wanted.every(word => text.includes(word)) &&
      ["", row.cells[0].textContent].includes(kind.value) && ["", row.cells[1].textContent].includes(verdict.value));
  }
  document.getElementById("shown").textContent = `${rows.filter(row => !row.hidden).length} of ${rows.length} shown`;
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const cellOf = row => row.cells[heading.cellIndex];
  const order = (a, b) => a.dataset.key ? a.dataset.key - b.dataset.key : a.textContent.localeCompare(b.textContent);
  rows.sort((a, b) => sign * order(cellOf(a), cellOf(b)));
  table.tBodies[0].append(...rows);
  document.getElementById("details").append(...rows.map(articleOf));
}

for (const control of [words, kind, verdict]) control.addEventListener("input", filter);
for (const heading of table.tHead.rows[0].cells) heading.addEventListener("click", () => sortBy(heading));
filter();
)js";

}  // namespace mpifuzz
