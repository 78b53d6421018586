#include "src/store/out_dir.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cctype>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/model/stable_hash.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

void Write(const fs::path& path, const std::string& text) {
  const fs::path partial = path.parent_path() / fmt::format(".{}.{}", path.filename().string(), gettid());
  std::ofstream out(partial, std::ios::binary);
  out << text;
  out.close();
  if (out && rename(partial.c_str(), path.c_str()) == 0) return;
  const std::string reason = std::strerror(errno);
  unlink(partial.c_str());
  throw SetupError(fmt::format("cannot write {}: {}", path.string(), reason));
}

void Write(const fs::path& path, const Json& json) {
  Write(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

// "" if the file or the key is missing.
std::string StoredText(const fs::path& path, const char* key) {
  const Json json = Json::parse(std::ifstream(path), nullptr, false);
  return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : "";
}

double Rounded(double seconds) { return std::round(seconds * 1000) / 1000; }

Json PatternsOf(const Finding& finding) {
  Json lines = Json::array();
  for (const auto& names : finding.patterns) lines.push_back(fmt::format("{}", fmt::join(names, " ")));
  return lines;
}

Json ToJson(const Finding& finding) {
  Json env = Json::object();
  for (const std::string& setting : finding.env)
    env[setting.substr(0, setting.find('='))] = setting.substr(setting.find('=') + 1);
  return {{"format", kFormatVersion},
          {"id", finding.id},
          {"verdict", NameOf(finding.verdict)},
          {"kind", finding.kind},
          {"title", finding.title},
          {"observed", finding.observed},
          {"library", finding.library},
          {"ranks", finding.ranks},
          {"env", env},
          {"patterns", PatternsOf(finding)},
          {"first_seen_s", Rounded(finding.first_seen_s)},
          {"hits", finding.hits}};
}

Json ToJson(const Proof& proof) {
  Json json{{"route", proof.route}, {"library_report", proof.library_report}};
  if (proof.messages > 0) {
    json.update({{"messages", proof.messages},
                 {"bytes", proof.bytes},
                 {"tcp_bytes", proof.tcp_bytes},
                 {"device_packets", proof.device_packets}});
  }
  return json;
}

}  // namespace

OutDir::OutDir(fs::path root, const std::string& library) : root_(std::move(root)) {
  const std::string earlier = StoredText(root_ / "stats.json", "library");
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

fs::path OutDir::DefaultFor(const std::string& library) {
  std::string name;
  for (const unsigned char c : library)
    name += std::isalnum(c) || (c == '.' && !name.empty()) ? static_cast<char>(std::tolower(c)) : '-';
  return fs::path("mpifuzz-out") / name;
}

bool OutDir::IsAt(const fs::path& root) {
  return fs::is_directory(root / "findings") &&
         (fs::exists(root / "stats.json") || fs::is_directory(root / "corpus"));
}

std::vector<fs::path> OutDir::CorpusAt(const fs::path& root) {
  return fs::is_directory(root / "corpus") ? CaseFilesAt(root / "corpus") : std::vector<fs::path>();
}

std::vector<fs::path> OutDir::FindingsAt(const fs::path& root) { return CaseFilesAt(root / "findings"); }

bool OutDir::HoldsBetter(const Finding& finding) const {
  return finding.verdict != Verdict::kViolation &&
         StoredText(FolderOf(finding) / "finding.json", "verdict") == NameOf(Verdict::kViolation);
}

void OutDir::Save(const Finding& finding, const std::string& report) const {
  if (HoldsBetter(finding)) return;
  // A new folder is filled out of sight, so that a kill never leaves half a finding.
  const fs::path folder = FolderOf(finding);
  const fs::path filled = fs::exists(folder) ? folder : root_ / fmt::format(".{}.{}", finding.id, getpid());
  fs::create_directories(filled);
  Write(filled / "input.case", finding.case_text);
  Write(filled / "repro.c", finding.program);
  Write(filled / "report.md", report);
  Write(filled / "finding.json", ToJson(finding));
  if (filled != folder) fs::rename(filled, folder);
}

void OutDir::SaveHits(const Finding& finding) const {
  if (fs::exists(FolderOf(finding)) && !HoldsBetter(finding))
    Write(FolderOf(finding) / "finding.json", ToJson(finding));
}

void OutDir::Save(const Stats& stats) const {
  Json json{{"format", kFormatVersion},
            {"library", stats.library},
            {"engine", stats.engine},
            {"seed", stats.seed},
            {"cases", stats.cases},
            {"datatypes", stats.datatypes},
            {"transfers", stats.transfers},
            {"payload_bytes", stats.payload_bytes},
            {"cpu_s", Rounded(stats.cpu_s)},
            {"wall_s", Rounded(stats.wall_s)},
            {"first_case_s", Rounded(stats.first_case_s)},
            {"restarts", stats.restarts},
            {"setups", stats.setups},
            {"refused_setups", stats.refused_setups},
            {"transport", stats.transport},
            {"transport_proof", Json::array()}};
  for (const Proof& proof : stats.proofs) {
    if (proof.problem.empty()) {
      json["transport_proof"].push_back(ToJson(proof));
    } else {
      json["failed_routes"][proof.route] = proof.problem;
    }
  }
  if (stats.device_packets) json["device_packets"] = *stats.device_packets;
  if (stats.edges) json["edges"] = *stats.edges;
  if (!stats.guidance.mutators.empty())
    json.update({{"corpus", stats.guidance.corpus}, {"features", stats.guidance.features}});
  for (const MutatorStats& mutator : stats.guidance.mutators) {
    json["mutators"][std::string(mutator.name)] = {{"runs", mutator.runs},
                                                   {"kept", mutator.kept},
                                                   {"features", mutator.features},
                                                   {"failures", mutator.failures},
                                                   {"run_s", Rounded(mutator.run_s)}};
  }
  json["calls"] = stats.calls;
  Write(root_ / "stats.json", json);
}

fs::path OutDir::SaveToCorpus(std::string_view case_text) const {
  fs::path file = corpus() / fmt::format("{:016x}.case", StableHash(case_text));
  if (fs::exists(file)) return file;
  fs::create_directories(corpus());
  Write(file, std::string(case_text));
  return file;
}

fs::path OutDir::EdgesOf(const fs::path& module) const {
  return root_ / "edges" / (module.filename().string() + ".edges");
}

void OutDir::SaveEdges(const fs::path& module, const std::vector<uint32_t>& offsets) const {
  fs::create_directories(EdgesOf(module).parent_path());
  Write(EdgesOf(module), fmt::format("{:x}\n", fmt::join(offsets, "\n")));
}

std::vector<uint32_t> OutDir::ReadEdges(const fs::path& module) const {
  std::ifstream in(EdgesOf(module));
  return {std::istream_iterator<uint32_t>(in >> std::hex), {}};
}

void OutDir::SaveCoverage(const std::string& report) const { Write(coverage(), report); }

}  // namespace mpifuzz
