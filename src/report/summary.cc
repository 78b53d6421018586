#include "src/report/summary.h"

#include "src/report/markdown.h"
#include "src/report/page.h"
#include "src/store/baseline.h"
#include "src/store/totals.h"

namespace mpifuzz {

void SaveSummaries(const OutDir& out, const std::vector<RunRecord>& runs,
                   const std::vector<Finding>& still_known) {
  const Stats stats = TotalsOf(runs);
  if (!runs.empty()) out.Save(stats);
  std::map<std::string, int64_t> hits = HitsOf(runs);
  std::vector<Finding> findings = out.ReadFindings(true);
  for (Finding& finding : findings) {
    if (hits[finding.id] <= finding.hits) continue;
    finding.hits = hits[finding.id];
    out.Save(finding, MarkdownReport);
  }
  out.SavePage(HtmlPage(stats, findings));
  findings.append_range(still_known);
  out.SaveBaseline(BaselineText(std::move(findings)));
}

}  // namespace mpifuzz
