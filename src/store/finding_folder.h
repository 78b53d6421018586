// The folder of one finding, in an output folder or in the shipped corpus.
#pragma once

#include <filesystem>

#include "src/store/finding.h"
#include "src/store/whole_file.h"

namespace mpifuzz {

class FindingFolder {
 public:
  // For `staging`, see Writing.
  explicit FindingFolder(std::filesystem::path path, std::filesystem::path staging = {})
      : path_(std::move(path)), writing_{std::move(staging), true} {}

  // `root` itself if it is one, or else those directly under it or under its findings/.
  static std::vector<FindingFolder> AllAt(const std::filesystem::path& root);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path case_file() const { return path_ / "input.case"; }
  bool Exists() const { return std::filesystem::exists(record()); }

  // These throw InputError.
  Finding Read() const;
  Finding ReadRecord() const;  // Without the case and the program.

  // These throw SetupError. An empty report leaves the stored one as it is.
  void Write(const Finding& finding, const std::string& report) const;
  void WriteRecord(const Finding& finding, const std::string& report) const;

 private:
  std::filesystem::path record() const { return path_ / "finding.json"; }
  std::filesystem::path program() const { return path_ / "repro.c"; }

  std::filesystem::path path_;
  Writing writing_;
};

}  // namespace mpifuzz
