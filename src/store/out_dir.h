// The output folder, and the one owner of its paths. Every file appears whole or not at all, and by a rename,
// so runs on many hosts can share the folder.
#pragma once

#include <filesystem>
#include <string>

#include "src/store/finding_folder.h"
#include "src/store/run_record.h"

namespace mpifuzz {

// Without those that are hidden. None if the folder is missing.
std::vector<std::string> NamesIn(const std::filesystem::path& folder);

class OutDir {
 public:
  using Reporter = std::string (*)(const Finding&);

  // Throws InputError if the folder cannot be written, or holds the results of another library.
  OutDir(std::filesystem::path root, const std::string& library);

  // One that a run has written. Throws InputError.
  static OutDir Existing(std::filesystem::path root);

  // Under the working directory, and named after the library.
  static std::filesystem::path DefaultFor(const std::string& library);

  // Changes nothing. Throws InputError if the folder holds the results of another.
  static void RequireLibrary(const std::filesystem::path& root, const std::string& library);
  // Empty if it has no results.
  static std::string LibraryAt(const std::filesystem::path& root);

  // Whether a folder is one, and the files of its corpus and of its findings' cases.
  static bool IsAt(const std::filesystem::path& root);
  static std::vector<std::filesystem::path> CorpusAt(const std::filesystem::path& root);
  static std::vector<std::filesystem::path> FindingsAt(const std::filesystem::path& root);
  static std::filesystem::path BaselineAt(const std::filesystem::path& root) { return root / "baseline.txt"; }
  static std::filesystem::path LogsAt(const std::filesystem::path& root) { return root / "logs"; }

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path corpus() const { return root_ / "corpus"; }
  std::filesystem::path coverage() const { return root_ / "coverage.md"; }
  std::filesystem::path page() const { return root_ / "report.html"; }
  std::filesystem::path batch_script() const { return root_ / "submitted.sbatch"; }
  std::filesystem::path acceptance() const { return root_ / "acceptance.txt"; }
  std::filesystem::path FolderOf(const Finding& finding) const { return root_ / "findings" / finding.id; }
  // What only running workers need.
  std::filesystem::path running() const { return root_ / ".shared/running"; }
  std::filesystem::path claims() const { return root_ / ".shared/claims"; }
  std::filesystem::path staging() const { return root_ / ".shared/partial"; }

  // These throw SetupError or filesystem_error.
  void Write(const std::filesystem::path& file, std::string_view text) const;
  // It is joined with a stored one of its ID. Between two that are as well shown, the stored one's case stays
  // unless this one `replaces` it.
  void Save(Finding finding, Reporter report, bool replaces = false) const;
  void Save(const Stats& stats) const;
  void Save(const RunRecord& run) const;
  static std::string NameInCorpus(std::string_view key);
  std::filesystem::path SaveToCorpus(std::string_view case_text) const;  // Named after its text.
  void SaveEdges(const std::filesystem::path& module, const std::vector<uint32_t>& offsets) const;
  void SaveCoverage(const std::string& report) const { Write(coverage(), report); }
  void SavePage(const std::string& html) const { Write(page(), html); }
  void SaveBaseline(const std::string& text) const { Write(BaselineAt(root_), text); }
  // Gives a record to the results of an mpifuzz that kept none, before any other is added.
  void RecordOldResults() const;
  // Of writers that were killed.
  void RemoveOldPartials() const;

  // Those of all runs. One that cannot be read is left out if `lenient`, and otherwise throws InputError.
  std::vector<Finding> ReadFindings(bool lenient) const;
  std::vector<Finding> ReadFindingRecords() const;  // Lenient, and without cases and programs.
  std::optional<Finding> ReadFinding(const std::string& id) const;
  // "ID.VERSION" for each change of a finding that matters to a search. One listing so shows them all.
  std::vector<std::string> News() const { return NamesIn(news()); }

  // Of one worker, or of all. The results of an mpifuzz that kept no records count as one.
  std::vector<RunRecord> ReadRuns(const std::string& worker = "") const;
  size_t RunCount() const { return NamesIn(runs()).size(); }
  // Since stats.json was written, by this host's clock.
  double AgeOfStatsS() const;
  // The totals of all runs.
  Stats ReadStats() const;
  std::vector<uint32_t> ReadEdges(const std::filesystem::path& module) const;

 private:
  explicit OutDir(std::filesystem::path root) : root_(std::move(root)) {}

  std::filesystem::path stats() const { return root_ / "stats.json"; }
  std::filesystem::path runs() const { return root_ / "workers"; }
  std::filesystem::path news() const { return root_ / ".shared/news"; }
  std::filesystem::path EdgesOf(const std::filesystem::path& module) const;
  bool Create(const Finding& finding, Reporter report) const;
  void Announce(const Finding& finding) const;

  std::filesystem::path root_;
};

}  // namespace mpifuzz
