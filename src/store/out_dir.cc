#include "src/store/out_dir.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cctype>
#include <fstream>
#include <iterator>

#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/model/stable_hash.h"
#include "src/model/unique_name.h"
#include "src/store/json.h"
#include "src/store/totals.h"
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

std::vector<std::string> NamesIn(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (std::string name = entry->path().filename(); !name.starts_with('.')) names.push_back(std::move(name));
  }
  return names;
}

std::string OutDir::LibraryAt(const fs::path& root) {
  const OutDir out(root);
  if (const auto stats = IfReadable([&] { return ReadStatsJson(out.stats()); })) return stats->library;
  if (const std::vector<RunRecord> runs = out.ReadRuns(); !runs.empty()) return runs[0].stats.library;
  const std::vector<Finding> findings = out.ReadFindingRecords();
  return findings.empty() ? "" : findings[0].library;
}

void OutDir::RequireLibrary(const fs::path& root, const std::string& library) {
  if (const std::string earlier = LibraryAt(root); !earlier.empty() && earlier != library) {
    throw InputError(fmt::format("{} holds results for {:?}, not for {}; name another folder with --out",
                                 root.string(), earlier, library));
  }
}

OutDir::OutDir(fs::path root, const std::string& library) : root_(std::move(root)) {
  RequireLibrary(root_, library);
  std::error_code error;
  fs::create_directories(root_ / "findings", error);
  if (!error && access((root_ / "findings").c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (!error) return;
  const std::string message =
      fmt::format("cannot write to the folder {}: {}", root_.string(), error.message());
  if (error.value() == ENOSPC || error.value() == EDQUOT) throw SetupError(message);
  throw InputError(message);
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
  const OutDir out(root);
  return fs::is_directory(root / "findings") &&
         std::ranges::any_of(
             std::array{out.stats(), out.corpus(), out.page(), out.runs(), out.batch_script()},
             [](const fs::path& part) { return fs::exists(part); });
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

std::vector<Finding> OutDir::ReadFindingRecords() const {
  std::vector<Finding> findings;
  for (const std::string& id : NamesIn(root_ / "findings")) {
    if (auto finding = IfReadable([&] { return FindingFolder(FolderOf({.id = id})).ReadRecord(); }))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

std::optional<Finding> OutDir::ReadFinding(const std::string& id) const {
  return IfReadable([&] { return FindingFolder(FolderOf({.id = id})).Read(); });
}

std::vector<RunRecord> OutDir::ReadRuns(const std::string& worker) const {
  const std::vector<std::string> names = NamesIn(runs());
  std::vector<RunRecord> records;
  for (const std::string& name : names) {
    if (!worker.empty() && !name.starts_with(worker + ".")) continue;
    if (auto run = IfReadable([&] { return ReadRunJson(runs() / name); })) records.push_back(std::move(*run));
  }
  if (!names.empty() || !worker.empty()) return records;
  // That of a folder which is only submitted has no time.
  if (const auto earlier = IfReadable([&] { return ReadStatsJson(stats()); });
      earlier && earlier->wall_s > 0) {
    RunRecord& run =
        records.emplace_back(RunRecord{.name = fmt::format("earlier.{:016x}", StableHash(JsonText(*earlier))),
                                       .ended = true,
                                       .stats = *earlier});
    run.saved_at = SecondsSince1970() - AgeOfStatsS();
    run.started_at = run.saved_at - earlier->wall_s;
    for (const Finding& finding : ReadFindingRecords()) run.hits[finding.id] = finding.hits;
  }
  return records;
}

double OutDir::AgeOfStatsS() const {
  std::error_code missing;
  const fs::file_time_type written = fs::last_write_time(stats(), missing);
  return missing ? SecondsSince1970()
                 : std::chrono::duration<double>(fs::file_time_type::clock::now() - written).count();
}

Stats OutDir::ReadStats() const {
  // This names what is wrong with it.
  return RunCount() == 0 && fs::exists(stats()) ? ReadStatsJson(stats()) : TotalsOf(ReadRuns());
}

void OutDir::Write(const fs::path& file, std::string_view text) const {
  try {
    WriteWhole(file, text, {staging()});
  } catch (const SetupError&) {
    // Asking first would cost each write two more requests to a file server.
    std::error_code told_below;
    for (const fs::path& folder : {staging(), file.parent_path()}) fs::create_directories(folder, told_below);
    WriteWhole(file, text, {staging()});
  }
}

// It is filled out of sight, so that a kill never leaves half a finding. False if another run came first.
bool OutDir::Create(const Finding& finding, Reporter report) const {
  const FindingFolder filled(staging() / UniqueName());
  std::error_code error, ignored;
  try {
    filled.Write(finding, report(finding));
    fs::rename(filled.path(), FolderOf(finding), error);
  } catch (...) {
    fs::remove_all(filled.path(), ignored);
    throw;
  }
  if (error) fs::remove_all(filled.path(), ignored);
  return !error;
}

void OutDir::Save(Finding finding, Reporter report, bool replaces) const {
  const FindingFolder folder(FolderOf(finding), staging());
  if (!folder.Exists() && Create(finding, report)) return Announce(finding);
  const std::optional<Finding> stored = ReadFinding(finding.id);
  if (stored) finding = replaces ? Joined(std::move(finding), *stored) : Joined(*stored, std::move(finding));
  const bool same_files =
      stored && stored->case_text == finding.case_text && stored->program == finding.program;
  if (same_files && JsonText(*stored) == JsonText(finding)) return;
  fs::create_directories(staging());
  // The record goes last, so that it never claims more than the files show. An old one holds no report.
  const std::string text = finding.rule.empty() ? "" : report(finding);
  same_files ? folder.WriteRecord(finding, text) : folder.Write(finding, text);
  if (!same_files || stored->patterns != finding.patterns || stored->clues != finding.clues)
    Announce(finding);
}

void OutDir::Announce(const Finding& finding) const {
  Write(news() / fmt::format("{}.{}-{}-{}", finding.id, NameOf(finding.verdict), finding.patterns.size(),
                             finding.clues.size()),
        "");
}

void OutDir::Save(const Stats& stats) const { Write(this->stats(), JsonText(stats)); }
void OutDir::Save(const RunRecord& run) const { Write(runs() / (run.name + ".json"), JsonText(run)); }

std::string OutDir::NameInCorpus(std::string_view key) {
  return fmt::format("{:016x}.case", StableHash(key));
}

fs::path OutDir::SaveToCorpus(std::string_view case_text) const {
  fs::path file = corpus() / NameInCorpus(case_text);
  if (!fs::exists(file)) Write(file, case_text);
  return file;
}

void OutDir::RecordOldResults() const {
  for (const RunRecord& run : RunCount() == 0 ? ReadRuns() : std::vector<RunRecord>()) Save(run);
}

void OutDir::RemoveOldPartials() const {
  constexpr std::chrono::minutes kLeastAge{10};
  std::error_code error, ignored;
  for (fs::directory_iterator entry(staging(), error), end; entry != end; entry.increment(error)) {
    const fs::file_time_type written = entry->last_write_time(ignored);
    if (!ignored && written < fs::file_time_type::clock::now() - kLeastAge) fs::remove_all(*entry, ignored);
  }
}

fs::path OutDir::EdgesOf(const fs::path& module) const {
  return root_ / "edges" / (module.filename().string() + ".edges");
}

void OutDir::SaveEdges(const fs::path& module, const std::vector<uint32_t>& offsets) const {
  Write(EdgesOf(module), fmt::format("{:x}\n", fmt::join(offsets, "\n")));
}

std::vector<uint32_t> OutDir::ReadEdges(const fs::path& module) const {
  std::ifstream in(EdgesOf(module));
  return {std::istream_iterator<uint32_t>(in >> std::hex), {}};
}

}  // namespace mpifuzz
