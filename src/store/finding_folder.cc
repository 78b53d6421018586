#include "src/store/finding_folder.h"

#include <algorithm>

#include "src/case/parse.h"
#include "src/case/text_file.h"
#include "src/store/json.h"

namespace mpifuzz {

namespace fs = std::filesystem;

std::vector<FindingFolder> FindingFolder::AllAt(const fs::path& root) {
  if (FindingFolder(root).Exists()) return {FindingFolder(root)};
  std::vector<FindingFolder> folders;
  std::error_code none_there;
  for (const auto& entry :
       fs::directory_iterator(fs::is_directory(root / "findings") ? root / "findings" : root, none_there)) {
    if (entry.is_directory() && FindingFolder(entry).Exists()) folders.emplace_back(entry);
  }
  std::ranges::sort(folders, {}, &FindingFolder::path);
  return folders;
}

Finding FindingFolder::ReadRecord() const { return ReadFindingJson(record()); }

Finding FindingFolder::Read() const {
  Finding finding = ReadRecord();
  finding.case_text = ReadText(case_file(), kMaxCaseBytes);
  ParseCase(finding.case_text, case_file().string());
  for (const std::string& variant : finding.variants) ParseCase(variant, record().string() + ", a variant");
  if (fs::exists(program())) finding.program = ReadText(program(), kMaxCaseBytes);
  return finding;
}

void FindingFolder::Write(const Finding& finding, const std::string& report) const {
  fs::create_directories(path_);
  WriteWhole(case_file(), finding.case_text, writing_);
  WriteWhole(program(), finding.program, writing_);
  WriteRecord(finding, report);
}

void FindingFolder::WriteRecord(const Finding& finding, const std::string& report) const {
  if (!report.empty()) WriteWhole(path_ / "report.md", report, writing_);
  WriteWhole(record(), JsonText(finding), writing_);
}

}  // namespace mpifuzz
