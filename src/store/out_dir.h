// The output folder, and the one owner of its paths. Every file appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>

#include "src/store/finding.h"
#include "src/store/stats.h"

namespace mpifuzz {

class OutDir {
 public:
  // Throws InputError if the folder cannot be written, or holds the results of another library.
  OutDir(std::filesystem::path root, const std::string& library);

  // Under the working directory, and named after the library.
  static std::filesystem::path DefaultFor(const std::string& library);

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path FolderOf(const Finding& finding) const { return root_ / "findings" / finding.id; }

  // These throw SetupError. A confirmed finding of an earlier run is never replaced by a weaker one.
  void Save(const Finding& finding, const std::string& report) const;
  void SaveHits(const Finding& finding) const;
  void Save(const Stats& stats) const;

 private:
  bool HoldsBetter(const Finding& finding) const;

  std::filesystem::path root_;
};

}  // namespace mpifuzz
