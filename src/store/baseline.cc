#include "src/store/baseline.h"

#include <fmt/format.h>

#include <set>

#include "src/case/errors.h"
#include "src/case/line.h"
#include "src/case/parse.h"
#include "src/case/print.h"
#include "src/case/spelling.h"
#include "src/case/text_file.h"
#include "src/store/finding_folder.h"
#include "src/store/out_dir.h"
#include "src/store/pattern_words.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBaselineHeader = "mpifuzz-baseline";
constexpr size_t kMaxBaselineBytes = 16 << 20;

class BaselineParser {
 public:
  explicit BaselineParser(std::string file) : file_(std::move(file)) {}

  void Take(int64_t number, std::string_view text) {
    Line line(file_, number, text);
    if (case_line_ != 0) return AddToCase(line, text);
    if (line.AtEnd()) return;
    const std::string word = line.Word();
    if (word == kCaseHeader) {
      Current(line);
      case_line_ = number;
      case_text_ = fmt::format("{}\n", text);
      return;
    }
    if (word == kBaselineHeader) {
      if (line.Number() != 1) line.Fail("this format version needs a newer mpifuzz");
    } else if (word == "title") {
      Current(line).title = RestOf(line);
    } else if (word == "kind") {
      Current(line).kind = line.Word();
    } else if (word == "known") {
      Current(line).known = line.Word();
    } else if (word == "flaky") {
      Current(line).verdict = Verdict::kUnconfirmed;
    } else if (word == "pattern") {
      const StoredPattern pattern{line.Word(), RestOf(line)};
      if (const std::string problem = ProblemIn(pattern); !problem.empty()) line.Fail(problem);
      Current(line).patterns.push_back(pattern);
    } else {
      const std::string id = word == "finding" ? line.Word() : word;
      findings_.push_back({.id = id, .verdict = Verdict::kViolation, .title = id});
    }
    if (!line.AtEnd())
      line.Fail("expected finding, title, kind, known, flaky, pattern, a case, or one ID alone");
  }

  std::vector<Finding> Finish() && {
    if (case_line_ != 0)
      Line(file_, case_line_, "").Fail("this case is cut off: its last line must be 'end'");
    return std::move(findings_);
  }

 private:
  static std::string RestOf(Line& line) {
    std::vector<std::string> words;
    while (!line.AtEnd()) words.push_back(line.Token());
    return fmt::format("{}", fmt::join(words, " "));
  }

  Finding& Current(const Line& line) {
    if (findings_.empty()) line.Fail("not a baseline: a line 'finding ID' must come before this one");
    return findings_.back();
  }

  void AddToCase(Line& line, std::string_view text) {
    case_text_.append(text) += '\n';
    if (Lowered(line.Token()) != "end" || !line.AtEnd()) return;
    Finding& finding = findings_.back();
    (finding.case_text.empty() ? finding.case_text : finding.variants.emplace_back()) =
        PrintCase(ParseCase(case_text_, file_, case_line_ - 1));
    case_line_ = 0;
  }

  const std::string file_;
  std::vector<Finding> findings_;
  std::string case_text_;
  int64_t case_line_ = 0;  // Of the case that is being read.
};

std::vector<Finding> ReadBaselineFile(const fs::path& file) {
  const std::string text = ReadText(file, kMaxBaselineBytes);
  if (text.size() > kMaxBaselineBytes)
    throw InputError(fmt::format("{}: a baseline is limited to 16 MiB", file.string()));
  BaselineParser parser(file);
  ForEachLine(text, [&](int64_t number, std::string_view line) { parser.Take(number, line); });
  return std::move(parser).Finish();
}

void DropRepeats(std::vector<Finding>& findings) {
  std::set<std::string> seen;
  std::erase_if(findings, [&](const Finding& finding) { return !seen.insert(finding.id).second; });
}

std::string OnOneLine(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == '#'; }, ' ');
  return text;
}

}  // namespace

std::vector<Finding> ReadBaseline(const fs::path& path) {
  if (!fs::is_directory(path)) return ReadBaselineFile(path);
  std::vector<Finding> findings;
  for (const FindingFolder& folder : FindingFolder::AllAt(path)) {
    for (const StoredPattern& pattern : findings.emplace_back(folder.Read()).patterns) {
      if (const std::string problem = ProblemIn(pattern); !problem.empty())
        throw InputError(fmt::format("{}: {}", folder.path().string(), problem));
    }
  }
  if (findings.empty() && !OutDir::IsAt(path))
    throw InputError(
        fmt::format("{}: this folder holds no findings, and is no output folder", path.string()));
  // What was known to that run.
  if (fs::exists(OutDir::BaselineAt(path))) findings.append_range(ReadBaselineFile(OutDir::BaselineAt(path)));
  DropRepeats(findings);
  return findings;
}

std::string BaselineText(std::vector<Finding> findings) {
  std::erase_if(findings, [](const Finding& finding) { return finding.verdict == Verdict::kHarnessError; });
  DropRepeats(findings);
  std::ranges::sort(findings, {},
                    [](const Finding& f) { return std::pair(HarmRank(f.kind), std::string_view(f.id)); });
  std::string text = fmt::format("{} 1\n", kBaselineHeader);
  for (const Finding& finding : findings) {
    text += fmt::format("\nfinding {}\ntitle {}\n", finding.id, OnOneLine(finding.title));
    if (HarmRank(finding.kind) < kKindsByHarm.size()) text += fmt::format("kind {}\n", finding.kind);
    if (IsFindingId(finding.known)) text += fmt::format("known {}\n", finding.known);
    if (finding.MayPass()) text += "flaky\n";
    for (const StoredPattern& pattern : finding.patterns)
      text += fmt::format("pattern {} {}\n", OnOneLine(pattern.symptom), OnOneLine(pattern.needs));
    if (!finding.case_text.empty()) text += PrintCase(ParseCase(finding.case_text, finding.id));
  }
  return text;
}

}  // namespace mpifuzz
