#include "src/campaign/coverage_record.h"

#include <utility>

#include "src/report/coverage.h"

namespace mpifuzz {

CoverageRecord::CoverageRecord(const Coverage& coverage, const OutDir& out) : coverage_(coverage), out_(out) {
  std::vector<ModuleCoverage> modules = coverage.ByModule();
  if (modules.empty()) return;
  AdoptEdges();
  sources_ = std::async(std::launch::async, [this, modules = std::move(modules)] {
    std::vector<InlineChain> sources;
    for (const ModuleCoverage& module : modules) {
      for (const InlineChain& chain : Symbolize(module.path, module.offsets, give_up_))
        sources.push_back({chain[0]});
    }
    return sources;
  });
}

void CoverageRecord::AdoptEdges() const {
  for (const ModuleCoverage& module : coverage_.ByModule())
    coverage_.Adopt(module.path, out_.ReadEdges(module.path));
}

void CoverageRecord::SaveEdges() {
  AdoptEdges();
  if (const int64_t edges = coverage_.ReachedCount(); std::exchange(saved_edges_, edges) == edges) return;
  for (const ModuleCoverage& module : coverage_.ByModule()) {
    std::vector<uint32_t> reached;
    for (size_t i = 0; i < module.offsets.size(); ++i) {
      if (module.reached[i]) reached.push_back(module.offsets[i]);
    }
    out_.SaveEdges(module.path, reached);
  }
}

std::string CoverageRecord::SaveReport(const std::string& library, Seconds patience) {
  if (!sources_.valid() || sources_.wait_for(patience) != std::future_status::ready) return "";
  const std::vector<InlineChain> sources = sources_.get();
  std::vector<CoveredEdge> edges;
  for (const ModuleCoverage& module : coverage_.ByModule()) {
    for (size_t i = 0; i < module.reached.size() && edges.size() < sources.size(); ++i) {
      const SourcePlace& place = sources[edges.size()][0];
      edges.push_back({place.function, place.file, module.reached[i]});
    }
  }
  const CoverageReport report = ReportCoverage(library, edges);
  out_.SaveCoverage(report.markdown);
  return report.summary;
}

}  // namespace mpifuzz
