#include <fmt/format.h>
#include <unistd.h>

#include <deque>
#include <future>
#include <set>

#include "src/case/errors.h"
#include "src/case/text_file.h"
#include "src/cli/commands.h"
#include "src/cli/recording_notes.h"
#include "src/cli/replay_rows.h"
#include "src/cli/targets.h"
#include "src/report/junit.h"
#include "src/report/markdown.h"
#include "src/report/page.h"
#include "src/store/out_dir.h"
#include "src/store/versions.h"
#include "src/store/whole_file.h"

namespace mpifuzz {
namespace {

using Rows = std::vector<ReplayRow>;
using Columns = std::vector<ReplayColumn>;

ReplayColumn ReplayAll(const Rows& rows, const Target& target, const Arguments& arguments,
                       const std::vector<Finding>& known, bool prints) {
  Runner runner(target);
  Transports transports(target);
  if (IsRouteName(arguments.transport)) transports.Choose(arguments.transport);
  Baseline baseline(known, target);
  for (size_t i = 0; i < baseline.size(); ++i) baseline.Try(i, transports, runner);
  const std::vector<Baseline::Entry> tried = baseline.entries();
  ReplayColumn column{target.name(), {}};
  for (const ReplayRow& row : rows) {
    const ReplayCell& cell = column.cells.emplace_back(ReplayRowOn(row, tried, transports, runner));
    if (prints)
      fmt::print("{} {}{}{}\n", cell.Word(), row.file.string(), cell.detail.empty() ? "" : ": ", cell.detail);
  }
  return column;
}

// Two at a time, since much of a launch is waiting.
Columns ReplayOnAll(const Rows& rows, const Arguments& arguments) {
  const std::vector<Finding> known = BaselineOf(arguments);
  std::deque<Target> targets;
  for (const std::string& library : arguments.libraries.empty() ? Strings{""} : arguments.libraries)
    targets.emplace_back(TargetOptionsOf(arguments, library));
  Columns columns(targets.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < targets.size(); i = next++)
      columns[i] = ReplayAll(rows, targets[i], arguments, known, targets.size() == 1);
  };
  // A site's launcher may have room for only one job.
  const bool alone = targets[0].launcher().placement().IsRelayed();
  std::future<void> helper = std::async(alone ? std::launch::deferred : std::launch::async, work);
  work();
  helper.get();
  return columns;
}

Results ResultsOf(const Columns& columns, size_t row) {
  Results results;
  for (const ReplayColumn& column : columns) results.emplace(column.library, column.cells[row].result);
  return results;
}

void PrintTable(const Columns& columns, const Rows& rows) {
  constexpr size_t kLongestWord = 11;
  for (const ReplayColumn& column : columns)
    fmt::print("{:{}}  ", column.library, std::max(column.library.size(), kLongestWord));
  fmt::print("CASE\n");
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const ReplayColumn& column : columns)
      fmt::print("{:{}}  ", column.cells[i].Word(), std::max(column.library.size(), kLongestWord));
    const std::string changes = ChangesIn(ResultsOf(columns, i));
    fmt::print("{}{}{}\n", rows[i].file.string(), changes.empty() ? "" : "  (" + changes + ")",
               rows[i].finding ? "  " + rows[i].finding->title : "");
  }
}

void WriteJunit(const std::string& file, const Columns& columns, const Rows& rows) {
  std::vector<JunitSuite> suites;
  for (const ReplayColumn& column : columns) {
    JunitSuite& suite = suites.emplace_back(JunitSuite{column.library, {}});
    for (size_t i = 0; i < rows.size(); ++i) {
      const ReplayCell& cell = column.cells[i];
      const auto status = cell.IsNewFailure()              ? JunitCase::kFailed
                          : cell.result == Result::kPasses ? JunitCase::kPassed
                                                           : JunitCase::kSkipped;
      suite.cases.push_back(
          {rows[i].finding ? rows[i].finding->id : rows[i].file.string(), status, cell.kind,
           status == JunitCase::kSkipped ? fmt::format("{}: {}", cell.Word(), cell.detail) : cell.detail,
           cell.seconds});
    }
  }
  WriteWhole(file, JunitXml(suites));
}

// An output folder gets the results of other libraries, unless it is read-only. Another build of its own
// library, as in a bisection, changes nothing.
void StoreResults(const Columns& columns, const Rows& rows, bool everywhere) {
  std::set<std::filesystem::path> changed;
  for (size_t i = 0; i < rows.size(); ++i) {
    const FindingFolder folder(rows[i].file.parent_path());
    if (!rows[i].finding ||
        !(everywhere || (rows[i].in_output_folder && access(folder.path().c_str(), W_OK) == 0)))
      continue;
    Finding finding = folder.Read();
    Results results = ResultsOf(columns, i);
    if (!everywhere) results.erase(finding.library);
    results.merge(Results(finding.libraries));
    if (results == finding.libraries) continue;
    finding.libraries = results;
    folder.WriteRecord(finding, finding.rule.empty() ? "" : MarkdownReport(finding));
    if (rows[i].in_output_folder) changed.insert(folder.path().parent_path().parent_path());
  }
  for (const std::filesystem::path& root : changed) {
    const OutDir out = OutDir::Existing(root);
    out.SavePage(HtmlPage(out.ReadStats(), out.ReadFindings(true)));
  }
}

}  // namespace

ExitStatus ReplayCommand(const Arguments& arguments) {
  std::vector<std::filesystem::path> paths;
  std::ranges::transform(arguments.cases, std::back_inserter(paths), PathOfFindings);
  Rows rows = RowsAt(paths);
  for (ReplayRow& row : rows) ApplyTransport(arguments, row.c);
  const std::filesystem::path junit_folder =
      std::filesystem::absolute(arguments.junit.empty() ? "." : arguments.junit).parent_path();
  if (!arguments.junit.empty() &&
      (access(junit_folder.c_str(), W_OK) != 0 || std::filesystem::is_directory(arguments.junit)))
    throw InputError(fmt::format("--junit {}: this file cannot be written", arguments.junit));

  const Columns columns = ReplayOnAll(rows, arguments);
  if (columns.size() > 1) PrintTable(columns, rows);
  if (!arguments.junit.empty()) WriteJunit(arguments.junit, columns, rows);
  StoreResults(columns, rows, arguments.update);
  for (const std::filesystem::path& path : paths) {
    constexpr size_t kMostBytes = 1 << 20;
    if (std::error_code no_folder; std::filesystem::exists(RecordingNotesAt(path), no_folder))
      fmt::print("\n{}", ReadText(RecordingNotesAt(path), kMostBytes));
  }
  const auto any = [&](auto holds) {
    return std::ranges::any_of(
        columns, [&](const ReplayColumn& column) { return std::ranges::any_of(column.cells, holds); });
  };
  if (rows.empty()) fmt::print("there are no findings to replay\n");
  if (any([](const ReplayCell& cell) { return cell.IsNewFailure(); })) return kFound;
  return rows.empty() || any([](const ReplayCell& cell) { return cell.result != Result::kSkipped; })
             ? kNothingFound
             : kCouldNotTest;
}

}  // namespace mpifuzz
