#include "src/case/parse.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <unordered_map>

#include "src/case/errors.h"
#include "src/case/groups.h"
#include "src/case/line.h"
#include "src/case/spelling.h"
#include "src/case/text_file.h"
#include "src/case/validate.h"

namespace mpifuzz {
namespace {

constexpr size_t kMaxTypes = 100'000;
constexpr size_t kMaxSteps = 100'000;
constexpr size_t kMaxVariables = 1000;

template <class Enum>
std::optional<Enum> Find(std::string_view word) {
  constexpr auto kNames = NamesOf(Enum{});
  const auto found = std::ranges::find(kNames, word);
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<Enum>(found - kNames.begin()));
}

// Calls read(key) for each `key=`; it reads the value, or returns false for an unknown key.
std::set<std::string> ReadFields(Line& line, auto read) {
  std::set<std::string> seen;
  while (!line.AtEnd()) {
    const std::string key = line.Word();
    line.Expect('=');
    if (!seen.insert(key).second) line.Fail(fmt::format("{}= is given twice", key));
    if (!read(key)) line.Fail(fmt::format("this line takes no {}=", key));
  }
  return seen;
}

int64_t ReadArgument(Line& line, Meaning meaning) {
  const auto names = NamedNumbersOf(meaning);
  if (names.empty() || (meaning == Meaning::kDarg && line.NextIsNumber())) return line.Number();
  const std::string word = line.Word();
  const auto found = std::ranges::find(names, word, &NamedNumber::name);
  if (found != names.end()) return found->value;
  std::vector<std::string_view> choices;
  for (const NamedNumber& named : names) choices.push_back(named.name);
  line.Fail(fmt::format("'{}' is not one of: {}", word, fmt::join(choices, ", ")));
}

// Fuzzing engines name their files themselves. A hidden one may be half written.
bool IsCaseFile(const std::filesystem::path& file) {
  if (strcasecmp(file.extension().c_str(), ".case") == 0) return true;
  const std::string name = file.filename();
  if ((file.has_extension() && !name.starts_with("id:")) || name.starts_with('.') ||
      !std::filesystem::is_regular_file(file))
    return false;
  std::string start(kCaseHeader.size(), '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start == kCaseHeader;
}

class Parser {
 public:
  void Take(Line& line) {
    if (ended_) line.Fail("text follows the line 'end'; a file holds one case");
    if (!started_) {
      ReadHeader(line);
    } else if (const std::string word = line.Word(); line.Accept('=')) {
      ReadDefinition(line, word);
    } else if (word == "end") {
      ended_ = true;
    } else if (word == "ranks" || word == "runs" || word == "reading" || word == "transport") {
      ReadProperty(line, word);
    } else if (word == "setting") {
      ReadSetting(line);
    } else if (!ReadAnyStep(line, word, Step{})) {
      line.Fail(fmt::format("'{}' is not a step; a type is defined as NAME = CONSTRUCTOR ...", word));
    }
    if (!line.AtEnd()) line.Fail("unexpected text at the end of the line");
  }

  Case Finish(std::string_view file, int64_t last_line) && {
    if (!started_) Line(file, 1, "").Fail(fmt::format("empty; a case starts with '{} 1'", kCaseHeader));
    if (!ended_) Line(file, last_line, "").Fail("the case is cut off: its last line must be 'end'");
    if (const auto broken = Validate(case_)) Line(file, step_lines_[broken->step], "").Fail(broken->rule);
    return std::move(case_);
  }

 private:
  void ReadHeader(Line& line) {
    bool is_header = false;
    try {
      is_header = line.Word() == kCaseHeader;
    } catch (const InputError&) {
      is_header = false;
    }
    if (!is_header)
      line.Fail(fmt::format("not a case: it must be UTF-8 text that starts with '{} 1'", kCaseHeader));
    if (const int64_t version = line.Number(); version != kCaseFormatVersion) {
      line.Fail(fmt::format("format version {} is unknown; this mpifuzz reads version 1", version));
    }
    started_ = true;
  }

  void ReadSetting(Line& line) {
    std::string& text = case_.setup.settings.emplace_back().text;
    do {
      if (++variables_ > kMaxVariables) line.Fail("a case is limited to 1000 variables");
      const std::string token = line.Token(), name(NameOfVariable(token));
      if (!IsPlainVariable(token))
        line.Fail(fmt::format("expected NAME=VALUE, of letters, digits and _-,.:^ at {:?}", token));
      const std::string value = Lowered(token.substr(name.size()));
      if (values_.emplace(Lowered(name), value).first->second != value)
        line.Fail(fmt::format("{} is given two values", name));
      text.append(text.empty() ? "" : " ").append(name).append(value);
    } while (!line.AtEnd());
  }

  void ReadProperty(Line& line, const std::string& word) {
    if (!properties_.insert(word).second) line.Fail(fmt::format("'{}' is given twice", word));
    if (word == "transport") {
      case_.setup.route = Lowered(line.Token());
      if (!IsRouteName(case_.setup.route))
        line.Fail("the transport must be shm, tcp or ib, or such as tcp:ucx");
      return;
    }
    if (word == "runs") {
      case_.runs = line.Number();
      if (case_.runs < 1 || case_.runs > kMaxRuns)
        line.Fail(fmt::format("runs must be between 1 and {}", kMaxRuns));
      return;
    }
    if (word == "ranks") {
      if (comms_.size() > 1) line.Fail("'ranks' must come before the communicators");
      const int64_t ranks = line.Number();
      if (ranks < 1 || ranks > kMaxRanks) line.Fail(fmt::format("ranks must be between 1 and {}", kMaxRanks));
      case_.ranks = static_cast<int>(ranks);
      return;
    }
    if (!names_.empty()) line.Fail("'reading' must come before the types");
    Reading reading{};
    Read(line, reading);
    case_.types.Reset(reading);
  }

  static Node StartNode(const Line& line, const std::string& word) {
    for (int i = 0; i < kConstructorCount; ++i) {
      const auto constructor = static_cast<Constructor>(i);
      const std::string name(InfoOf(constructor).name);
      if (word == name || word == name + "_c") return {.constructor = constructor, .large = word != name};
    }
    line.Fail(fmt::format("'{}' is not a constructor of datatypes or communicators", word));
  }

  void ReadDefinition(Line& line, const std::string& name) {
    const std::string word = line.Word();
    const std::optional<Making> making = Find<Making>(word);
    if (!making) return ReadType(line, name, word);
    if (comms_.contains(name)) line.Fail(fmt::format("communicator '{}' is already defined", name));
    if (comms_.size() == kMaxTypes) line.Fail("a case is limited to 100000 communicators");
    Comm comm;
    CommLevel level{.verb = *making};
    ReadFields(line, [&](const std::string& key) {
      if (key == "parent") Read(line, comm);
      return key == "parent" || ReadField(line, key, level);
    });
    comm.push_back(std::move(level));
    if (const std::string_view rule = GroupsOf(comm, case_.ranks).broken_rule; !rule.empty()) line.Fail(rule);
    comms_[name] = std::move(comm);
  }

  void ReadType(Line& line, const std::string& name, const std::string& constructor) {
    if (names_.contains(name) || FindLeaf(name)) line.Fail(fmt::format("type '{}' is already defined", name));
    if (names_.size() == kMaxTypes) line.Fail("a case is limited to 100000 types");
    Node node = StartNode(line, constructor);
    std::vector<Parameter> parameters;
    std::ranges::copy_if(InfoOf(node.constructor).parameters, std::back_inserter(parameters),
                         [](const Parameter& p) { return p.meaning != Meaning::kLength; });
    const std::set<std::string> seen = ReadFields(line, [&](const std::string& key) {
      const auto parameter = std::ranges::find(parameters, key, &Parameter::name);
      if (key == ChildrenKey(node.constructor)) {
        line.List([&] { Read(line, node.children.emplace_back()); });
      } else if (parameter == parameters.end()) {
        return false;
      } else if (parameter->IsList()) {
        line.List([&] { (node.*parameter->list).push_back(ReadArgument(line, parameter->meaning)); });
      } else {
        node.*parameter->scalar = ReadArgument(line, parameter->meaning);
      }
      return true;
    });
    for (const Parameter& parameter : parameters) Require(line, seen, parameter.name);
    Require(line, seen, ChildrenKey(node.constructor));
    const TypeTable::Added added = case_.types.Add(std::move(node));
    if (!added) line.Fail(added.broken_rule);
    names_[name] = added.id;
  }

  template <class... Kinds>
  bool ReadAnyStep(Line& line, std::string_view word, const std::variant<Kinds...>& /*tag*/) {
    return (ReadStep<Kinds>(line, word) || ...);
  }

  bool ReadField(Line& line, std::string_view key, auto& owner) const {
    bool known = false;
    owner.Fields(owner, [&](std::string_view name, auto& field) {
      if (name != key) return;
      Read(line, field);
      known = true;
    });
    return known;
  }

  template <class Kind>
  bool ReadStep(Line& line, std::string_view word) {
    const auto verb = Find<decltype(Kind::verb)>(word);
    if (!verb) return false;
    if (case_.steps.size() == kMaxSteps) line.Fail("a case is limited to 100000 steps");
    Kind step;
    step.verb = *verb;
    const std::set<std::string> seen =
        ReadFields(line, [&](const std::string& key) { return ReadField(line, key, step); });
    if constexpr (std::is_base_of_v<Operation, Kind>) {
      if (!seen.contains("into")) step.into = step.from;
      if constexpr (requires { step.etype; }) Require(line, seen, "etype");
    } else if constexpr (std::is_same_v<Kind, Transfer>) {
      Require(line, seen, "from");
    } else if constexpr (requires { step.type; }) {
      Require(line, seen, "type");
    }
    case_.steps.emplace_back(std::move(step));
    step_lines_.push_back(line.number());
    return true;
  }

  static void Require(const Line& line, const std::set<std::string>& seen, std::string_view key) {
    if (!seen.contains(std::string(key))) line.Fail(fmt::format("{}= is missing", key));
  }

  static void Read(Line& line, int64_t& number) { number = line.Number(); }
  static void Read(Line& line, Times& times) { times.value = line.Number(); }
  static void Read(Line& line, Numbers& numbers) {
    line.List([&] { numbers.push_back(line.Number()); });
  }

  void Read(Line& line, Comm& comm) const {
    const std::string word = line.Word();
    const auto found = comms_.find(word);
    if (found == comms_.end())
      line.Fail(fmt::format("communicator '{}' is not defined on an earlier line", word));
    comm = found->second;
  }

  template <class Enum>
  static void Read(Line& line, Enum& value) {
    const std::string word = line.Word();
    const std::optional<Enum> found = Find<Enum>(word);
    if (!found) line.Fail(fmt::format("'{}' is not one of: {}", word, fmt::join(NamesOf(value), ", ")));
    value = *found;
  }

  void Read(Line& line, TypeId& type) const {
    const std::string word = line.Word();
    const auto derived = names_.find(word);
    const std::optional<TypeId> found = derived != names_.end() ? derived->second : FindLeaf(word);
    if (!found) line.Fail(fmt::format("type '{}' is not predefined, nor defined on an earlier line", word));
    type = *found;
  }

  void Read(Line& line, std::vector<Piece>& pieces) const {
    line.List([&] {
      Piece& piece = pieces.emplace_back();
      if (line.NextIsNumber()) {
        piece.count = line.Number();
        line.Expect('*');
      }
      Read(line, piece.type);
      if (line.Accept('@')) Read(line, piece.storage);
      if (line.Accept('+')) piece.shift_bytes = line.Number();
    });
  }

  Case case_;
  std::unordered_map<std::string, TypeId> names_;
  std::unordered_map<std::string, Comm> comms_ = {{"world", {}}};
  std::set<std::string> properties_;
  std::unordered_map<std::string, std::string> values_;  // Of the variables of settings.
  size_t variables_ = 0;
  std::vector<int64_t> step_lines_;
  bool started_ = false, ended_ = false;
};

}  // namespace

Case ParseCase(std::string_view text, std::string_view file, int64_t lines_before) {
  if (text.size() > kMaxCaseBytes) {
    Line(file, 1 + std::ranges::count(text.substr(0, kMaxCaseBytes), '\n'), "")
        .Fail("a case is limited to 64 MiB");
  }
  Parser parser;
  int64_t last_line = 0;
  ForEachLine(text, [&](int64_t number, std::string_view words) {
    Line line(file, last_line = lines_before + number, words);
    if (!line.AtEnd()) parser.Take(line);
  });
  return std::move(parser).Finish(file, last_line);
}

Case ReadCase(const std::filesystem::path& file) {
  return ParseCase(ReadText(file, kMaxCaseBytes), file.string());
}

std::vector<std::filesystem::path> CaseFilesAt(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (!entry.is_directory() && IsCaseFile(entry.path())) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace mpifuzz
