#include "src/cli/replay_rows.h"

#include <fmt/format.h>

#include "src/campaign/describe.h"
#include "src/case/errors.h"
#include "src/case/print.h"
#include "src/launch/frame_names.h"
#include "src/store/out_dir.h"

namespace mpifuzz {
namespace {

bool IsCaseOf(const Baseline::Entry& entry, const ReplayRow& row) {
  return (row.finding && row.finding->id == entry.record.id) || entry.record.case_text == row.text;
}

bool Excuses(const Baseline::Entry& entry, const ReplayRow& row, const FailedCase& failed) {
  if (!entry.Counts()) return false;
  return IsCaseOf(entry, row) || (row.finding && row.finding->known == entry.record.id) ||
         std::ranges::any_of(entry.patterns, [&](const Pattern& pattern) {
           return !pattern.seldom && pattern.Explains(failed.diagnosis);
         });
}

}  // namespace

std::string_view ReplayCell::Word() const {
  if (known) return result == Result::kPasses ? "fixed" : "known";
  return NameList("pass", "FAIL", "unspecified", "skipped")[static_cast<int>(result)];
}

std::vector<ReplayRow> RowsAt(const std::vector<std::filesystem::path>& paths) {
  std::vector<ReplayRow> findings, rows;
  for (const std::filesystem::path& path : paths) {
    const bool is_output = OutDir::IsAt(path);
    const std::vector<std::filesystem::path> files = is_output ? OutDir::FindingsAt(path) : CaseFilesAt(path);
    if (files.empty() && !is_output)
      throw InputError(fmt::format("{}: this folder holds no .case file", path.string()));
    for (const std::filesystem::path& file : files) {
      ReplayRow row{.file = file, .c = ReadCase(file), .in_output_folder = is_output};
      row.text = PrintCase(row.c);
      const FindingFolder folder(file.parent_path());
      if (folder.case_file() == file && folder.Exists()) row.finding = folder.Read();
      (row.finding ? findings : rows).push_back(std::move(row));
    }
  }
  std::ranges::sort(findings, ListedBefore,
                    [](const ReplayRow& row) -> const Finding& { return *row.finding; });
  std::ranges::move(rows, std::back_inserter(findings));
  return findings;
}

ReplayCell ReplayRowOn(const ReplayRow& row, const std::vector<Baseline::Entry>& baseline,
                       Transports& transports, Runner& runner) {
  const Clock::time_point start = Clock::now();
  const Outcome outcome = Replay(row.c, transports, runner);
  ReplayCell cell{
      .result = outcome.result, .detail = outcome.note, .seconds = Seconds(Clock::now() - start).count()};
  cell.known = std::ranges::any_of(baseline, [&](const Baseline::Entry& entry) {
    return outcome.failed ? Excuses(entry, row, *outcome.failed)
                          : outcome.result == Result::kPasses && entry.standing == Standing::kFixed &&
                                IsCaseOf(entry, row);
  });
  if (!outcome.failed) return cell;
  const FailedCase& failed = *outcome.failed;
  const Description description = Describe(failed, {});
  std::string stacks = WithFramesNamed(failed.stacks);
  if (!stacks.empty()) stacks.insert(0, "\n").pop_back();
  cell.kind = description.kind;
  cell.detail = fmt::format("{}{} (step {}). {}{}", outcome.note.empty() ? "" : "(" + outcome.note + ") ",
                            description.title, failed.diagnosis.step + 1, description.observed, stacks);
  return cell;
}

}  // namespace mpifuzz
