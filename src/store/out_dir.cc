#include "src/store/out_dir.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cctype>
#include <fstream>
#include <iterator>

#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/model/stable_hash.h"
#include "src/store/json.h"
#include "src/store/whole_file.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// A damaged file of an earlier run must not stop this one.
auto IfReadable(const auto& read) -> std::optional<decltype(read())> try {
  return read();
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

OutDir::OutDir(fs::path root, const std::string& library) : root_(std::move(root)) {
  const std::string earlier = IfReadable([&] { return ReadStats().library; }).value_or("");
  if (!earlier.empty() && earlier != library) {
    throw InputError(fmt::format("{} holds results for {:?}, not for {}; name another folder with --out",
                                 root_.string(), earlier, library));
  }
  std::error_code error;
  fs::create_directories(root_ / "findings", error);
  if (!error && access((root_ / "findings").c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error)
    throw InputError(fmt::format("cannot write to the folder {}: {}", root_.string(), error.message()));
}

OutDir OutDir::Existing(fs::path root) {
  if (!fs::is_directory(root / "findings"))
    throw InputError(fmt::format("{} is no output folder: it has no findings/", root.string()));
  return OutDir(std::move(root));
}

fs::path OutDir::DefaultFor(const std::string& library) {
  std::string name;
  for (const unsigned char c : library)
    name += std::isalnum(c) || (c == '.' && !name.empty()) ? static_cast<char>(std::tolower(c)) : '-';
  return fs::path("mpifuzz-out") / name;
}

bool OutDir::IsAt(const fs::path& root) {
  return fs::is_directory(root / "findings") &&
         (fs::exists(root / "stats.json") || fs::is_directory(root / "corpus") ||
          fs::exists(OutDir(root).page()));
}

std::vector<fs::path> OutDir::CorpusAt(const fs::path& root) {
  return fs::is_directory(root / "corpus") ? CaseFilesAt(root / "corpus") : std::vector<fs::path>();
}

std::vector<fs::path> OutDir::FindingsAt(const fs::path& root) { return CaseFilesAt(root / "findings"); }

std::vector<Finding> OutDir::ReadFindings(bool lenient) const {
  std::vector<Finding> findings;
  for (const FindingFolder& folder : FindingFolder::AllAt(root_ / "findings")) {
    const auto read = [&] { return folder.Read(); };
    if (std::optional<Finding> finding = lenient ? IfReadable(read) : read())
      findings.push_back(std::move(*finding));
  }
  return findings;
}

Stats OutDir::ReadStats() const {
  return fs::exists(root_ / "stats.json") ? ReadStatsJson(root_ / "stats.json") : Stats();
}

void OutDir::Save(Finding finding, std::string (*report)(const Finding&)) const {
  const FindingFolder folder(FolderOf(finding));
  if (std::optional<Finding> earlier = IfReadable([&] { return folder.Read(); })) {
    if (earlier->verdict == Verdict::kViolation && finding.verdict != Verdict::kViolation) return;
    if (earlier->case_text == finding.case_text) {
      finding.libraries.merge(earlier->libraries);
      if (earlier->program == finding.program) return folder.WriteRecord(finding, report(finding));
    }
  }
  // A new folder is filled out of sight, so that a kill never leaves half a finding.
  const FindingFolder filled(fs::exists(folder.path()) ? folder.path()
                                                       : root_ / fmt::format(".{}.{}", finding.id, getpid()));
  filled.Write(finding, report(finding));
  if (filled.path() != folder.path()) fs::rename(filled.path(), folder.path());
}

void OutDir::Save(const Stats& stats) const { WriteWhole(root_ / "stats.json", JsonText(stats)); }
void OutDir::SavePage(const std::string& html) const { WriteWhole(page(), html); }
void OutDir::SaveBaseline(const std::string& text) const { WriteWhole(BaselineAt(root_), text); }

fs::path OutDir::SaveToCorpus(std::string_view case_text) const {
  fs::path file = corpus() / fmt::format("{:016x}.case", StableHash(case_text));
  if (fs::exists(file)) return file;
  fs::create_directories(corpus());
  WriteWhole(file, case_text);
  return file;
}

fs::path OutDir::EdgesOf(const fs::path& module) const {
  return root_ / "edges" / (module.filename().string() + ".edges");
}

void OutDir::SaveEdges(const fs::path& module, const std::vector<uint32_t>& offsets) const {
  fs::create_directories(EdgesOf(module).parent_path());
  WriteWhole(EdgesOf(module), fmt::format("{:x}\n", fmt::join(offsets, "\n")));
}

std::vector<uint32_t> OutDir::ReadEdges(const fs::path& module) const {
  std::ifstream in(EdgesOf(module));
  return {std::istream_iterator<uint32_t>(in >> std::hex), {}};
}

void OutDir::SaveCoverage(const std::string& report) const { WriteWhole(coverage(), report); }

}  // namespace mpifuzz
