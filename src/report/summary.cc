#include "src/report/summary.h"

#include "src/model/append.h"
#include "src/report/page.h"
#include "src/store/baseline.h"

namespace mpifuzz {

void SaveSummaries(const OutDir& out, const Stats& stats, const std::vector<Finding>& still_known) {
  std::vector<Finding> findings = out.ReadFindings(true);
  out.SavePage(HtmlPage(stats, findings));
  Append(findings, still_known);
  out.SaveBaseline(BaselineText(std::move(findings)));
}

}  // namespace mpifuzz
