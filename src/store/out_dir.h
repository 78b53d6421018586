// The output folder, and the one owner of its paths. Every file appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>

#include "src/store/finding_folder.h"
#include "src/store/stats.h"

namespace mpifuzz {

class OutDir {
 public:
  // Throws InputError if the folder cannot be written, or holds the results of another library.
  OutDir(std::filesystem::path root, const std::string& library);

  // One that a run has written. Throws InputError.
  static OutDir Existing(std::filesystem::path root);

  // Under the working directory, and named after the library.
  static std::filesystem::path DefaultFor(const std::string& library);

  // Whether a folder is one, and the files of its corpus and of its findings' cases.
  static bool IsAt(const std::filesystem::path& root);
  static std::vector<std::filesystem::path> CorpusAt(const std::filesystem::path& root);
  static std::vector<std::filesystem::path> FindingsAt(const std::filesystem::path& root);
  static std::filesystem::path BaselineAt(const std::filesystem::path& root) { return root / "baseline.txt"; }

  std::filesystem::path corpus() const { return root_ / "corpus"; }
  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path FolderOf(const Finding& finding) const { return root_ / "findings" / finding.id; }

  // These throw SetupError. A confirmed finding of an earlier run is never replaced by a weaker one, and
  // keeps its results on other libraries while its case is the same.
  void Save(Finding finding, std::string (*report)(const Finding&)) const;
  void Save(const Stats& stats) const;
  std::filesystem::path SaveToCorpus(std::string_view case_text) const;  // Named after its text.
  void SaveEdges(const std::filesystem::path& module, const std::vector<uint32_t>& offsets) const;
  void SaveCoverage(const std::string& report) const;
  void SavePage(const std::string& html) const;
  void SaveBaseline(const std::string& text) const;

  std::filesystem::path coverage() const { return root_ / "coverage.md"; }
  std::filesystem::path page() const { return root_ / "report.html"; }
  // Those of all runs. One that cannot be read is left out if `lenient`, and otherwise throws InputError.
  std::vector<Finding> ReadFindings(bool lenient) const;
  // Of the last run; empty if there was none. Throws InputError.
  Stats ReadStats() const;
  std::vector<uint32_t> ReadEdges(const std::filesystem::path& module) const;

 private:
  explicit OutDir(std::filesystem::path root) : root_(std::move(root)) {}

  std::filesystem::path EdgesOf(const std::filesystem::path& module) const;

  std::filesystem::path root_;
};

}  // namespace mpifuzz
