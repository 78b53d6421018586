#include "src/report/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "src/report/markdown.h"

namespace mpifuzz {
namespace {

constexpr size_t kUnreachedListed = 40;

enum CodeArea : uint8_t { kDatatypes, kKernels, kPointToPoint, kOther };
constexpr std::array<std::string_view, 4> kAreaNames = {"datatypes", "copying kernels", "point-to-point",
                                                        "other"};

struct Tally {
  int64_t reached = 0, edges = 0;

  int64_t Missing() const { return edges - reached; }
  Tally& operator+=(const Tally& other) {
    reached += other.reached;
    edges += other.edges;
    return *this;
  }
};

struct File {
  Tally tally;
  std::map<std::string_view, Tally> functions;
};
using Files = std::map<std::string_view, File>;

// By the folders of MPICH and Open MPI. A device's folder also holds much that no message passes through.
CodeArea AreaOf(std::string_view file) {
  const auto has = [](std::string_view text, auto... words) { return (text.contains(words) || ...); };
  if (has(file, "yaksa/src/backend/seq/pup")) return kKernels;
  if (has(file, "/datatype/", "yaksa/src/frontend/") && !has(file, "/frontend/init/")) return kDatatypes;
  const bool of_messages =
      has(file, "/pt2pt/", "/request/", "src/mpid/ch", "mca/pml/", "mca/btl/", "mca/bml/");
  const bool of_more = has(file.substr(file.rfind('/') + 1), "rma", "win", "coll", "gpu", "spawn", "init",
                           "port", "dynproc") ||
                       has(file, "/release_gather/", "/osc/");
  return of_messages && !of_more ? kPointToPoint : kOther;
}

// The folder that holds nearly all the edges. The rest are in the system's headers.
std::string_view RootOf(const Files& files, int64_t edges) {
  std::map<std::string_view, int64_t> folders;
  for (const auto& [path, file] : files) {
    for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1))
      folders[path.substr(0, slash + 1)] += file.tally.edges;
  }
  std::string_view root;
  for (const auto& [folder, inside] : folders)
    root = inside * 20 >= edges * 19 && folder.size() > root.size() ? folder : root;
  return root;
}

std::string Row(const Tally& tally, const std::string& cells) {
  return fmt::format("| {} | {} | {} |\n", tally.reached, tally.edges, cells);
}

std::string Heading(std::string_view title, const std::vector<std::string_view>& columns) {
  std::string rule = "|---|---|";
  for (size_t i = 0; i < columns.size(); ++i) rule += "---|";
  return fmt::format("\n## {}\n\n| Reached | Edges | {} |\n{}\n", title, fmt::join(columns, " | "), rule);
}

}  // namespace

CoverageReport ReportCoverage(const std::string& library, std::span<const CoveredEdge> edges) {
  Files files;
  Tally all;
  for (const CoveredEdge& edge : edges) {
    const Tally one{edge.reached ? 1 : 0, 1};
    File& file = files[edge.file];
    for (Tally* const tally : {&all, &file.tally, &file.functions[edge.function]}) *tally += one;
  }
  const std::string_view root = RootOf(files, all.edges);
  const auto cell = [&](std::string_view name) {
    return name.empty() ? "?"
                        : MarkdownText(std::string(name.substr(name.starts_with(root) ? root.size() : 0)));
  };
  std::array<Tally, kAreaNames.size()> areas;
  std::array<std::vector<std::pair<Tally, std::string>>, kAreaNames.size()> unentered, unfinished;
  std::string by_file = Heading("Files", {"File"}),
              by_function = Heading("Functions that were entered", {"Function", "File"});
  for (const auto& [path, file] : files) {
    const CodeArea area = AreaOf(path);
    areas[area] += file.tally;
    by_file += Row(file.tally, cell(path));
    for (const auto& [name, tally] : file.functions) {
      const std::string cells = cell(name) + " | " + cell(path);
      if (tally.reached > 0) by_function += Row(tally, cells);
      if (tally.Missing() > 0) (tally.reached == 0 ? unentered : unfinished)[area].emplace_back(tally, cells);
    }
  }
  CoverageReport report{
      fmt::format("{} of {} edges", all.reached, all.edges),
      fmt::format("# Coverage of {}\n\nAn edge counts for the innermost function that was inlined there.\n",
                  MarkdownText(library))};
  report.markdown += Heading("Areas", {"Area"}) + Row(all, "all");
  for (size_t area = 0; area < areas.size(); ++area) {
    if (areas[area].edges == 0) continue;
    report.markdown += Row(areas[area], std::string(kAreaNames[area]));
    if (area != kOther)
      report.summary +=
          fmt::format("; {} {} of {}", kAreaNames[area], areas[area].reached, areas[area].edges);
  }
  for (const CodeArea area : {kDatatypes, kPointToPoint}) {
    for (const auto& [title, functions] :
         {std::pair("Largest unreached functions", &unentered[area]),
          {"Largest unreached parts of other functions", &unfinished[area]}}) {
      std::ranges::sort(*functions, {}, [](const auto& function) {
        return std::pair(-function.first.Missing(), std::string_view(function.second));
      });
      functions->resize(std::min(functions->size(), kUnreachedListed));
      if (!functions->empty())
        report.markdown += Heading(fmt::format("{}: {}", title, kAreaNames[area]), {"Function", "File"});
      for (const auto& [tally, cells] : *functions) report.markdown += Row(tally, cells);
    }
  }
  report.markdown += by_file + by_function;
  return report;
}

}  // namespace mpifuzz
