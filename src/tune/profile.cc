#include "src/tune/profile.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <set>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

constexpr size_t kMaxProfileBytes = 1 << 20, kMaxTextBytes = 1000;
constexpr int64_t kMaxLimitBytes = 4 << 20;

// Reads the keys of one table, and then refuses those that nobody asked for.
class Fields {
 public:
  Fields(const toml::table& table, std::string file) : table_(table), file_(std::move(file)) {}

  template <class Value>
  bool Read(const char* key, Value& value) {
    asked_.insert(key);
    const toml::node* const node = table_.get(key);
    if (node != nullptr) Convert(*node, value);
    return node != nullptr;
  }

  // Names the line of `key`, or else of the table.
  void Require(bool holds, const char* key, std::string_view rule) const {
    if (!holds) Fail(table_.contains(key) ? *table_.get(key) : table_, fmt::format("'{}' {}", key, rule));
  }

  void RefuseOthers() const {
    for (const auto& [key, node] : table_) {
      if (!asked_.contains(key.str()))
        Fail(node, fmt::format("{:?} is not one of: {}", key.str(), fmt::join(asked_, ", ")));
    }
  }

 private:
  std::string PlaceOf(const toml::node& node) const {
    return fmt::format("{}:{}", file_, node.source().begin.line);
  }
  [[noreturn]] void Fail(const toml::node& node, std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", PlaceOf(node), problem));
  }

  void Convert(const toml::node& node, int64_t& number) const {
    if (!node.is_integer()) Fail(node, "expected a whole number");
    number = node.as_integer()->get();
  }

  void Convert(const toml::node& node, std::string& text) const {
    if (!node.is_string() && !node.is_integer()) Fail(node, "expected a string");
    text = node.is_string() ? node.as_string()->get() : std::to_string(node.as_integer()->get());
    if (text.size() > kMaxTextBytes) Fail(node, "a string is limited to 1000 characters");
  }

  void Convert(const toml::node& node, Expression& expression) const {
    std::string text;
    Convert(node, text);
    try {
      expression = Expression(text);
    } catch (const std::runtime_error& error) {
      Fail(node, fmt::format("{:?} is no regular expression: {}", text, error.what()));
    }
  }

  void Convert(const toml::node& node, Traits& traits) const {
    std::string names;
    Convert(node, names);
    traits = TraitsNamed(names, PlaceOf(node));
    if (traits.none()) Fail(node, "expected traits");
  }

  template <class Item>
  void Convert(const toml::node& node, std::vector<Item>& items) const {
    if (!node.is_array()) Fail(node, "expected a list");
    for (const toml::node& item : *node.as_array()) Convert(item, items.emplace_back());
  }

  template <std::derived_from<Entry> Kind>
  void Convert(const toml::node& node, Kind& entry) const {
    if (!node.is_table()) Fail(node, "expected a table");
    Fields fields(*node.as_table(), file_);
    fields.Read("version", entry.version);
    fields.Read("needs", entry.needs);
    fields.ReadVariables("env", entry.env);
    fields.Read("not_for", entry.not_for);
    fields.ReadOwn(entry);
  }

  void ReadVariables(const char* key, Strings& variables) {
    Read(key, variables);
    const auto is_variable = [](const std::string& text) {
      return text.contains('=') && text.front() != '=' && text.front() != '-' &&
             text.find_first_of(" \t\r\n") == std::string::npos;
    };
    Require(std::ranges::all_of(variables, is_variable), key, "must hold NAME=VALUE, with no spaces");
  }

  int ReadBetween(const char* key, int64_t usual, int64_t most) {
    Read(key, usual);
    Require(usual >= 1 && usual <= most, key, fmt::format("must be between 1 and {}", most));
    return static_cast<int>(usual);
  }

  void ReadOwn(Route& route) {
    Read("name", route.name);
    ReadVariables("local_env", route.local_env);
    ReadVariables("softroce_env", route.softroce_env);
    ReadVariables("report_env", route.report_env);
    Read("report", route.report);
    Read("limits", route.limits);
    route.patience = ReadBetween("patience", route.patience, 100);
    RefuseOthers();
    Require(IsRouteName(route.name) && route.name != TransportOf(route.name), "name",
            "must be shm, tcp or ib, a colon and a word in lower case");
    Require(!route.report.empty(), "report", "must say how the library shows that it chose this route");
  }

  void ReadOwn(Knob& knob) {
    std::string kind = "choice", only;
    std::vector<int64_t> bytes;
    Read("kind", kind);
    Read("only", only);
    Read("routes", knob.routes);
    const bool is_family = Read("each", knob.each);
    Read("listed_by", knob.listed_by);
    Read("values", knob.values);
    Read("except", knob.except);
    const bool is_size = Read("bytes", bytes);
    knob.multiple_of = ReadBetween("multiple_of", knob.multiple_of, kMaxLimitBytes);
    knob.percent = ReadBetween("percent", knob.percent, 100);
    RefuseOthers();
    Require(kind == "choice" || kind == "algorithm", "kind", "must be \"choice\" or \"algorithm\"");
    Require(only.empty() || only == "rma" || only == "io", "only", R"(must be "rma" or "io")");
    if (!only.empty()) knob.theme = only == "io" ? Theme::kFiles : Theme::kOneSided;
    knob.kind = kind == "algorithm" ? SettingKind::kAlgorithm
                : is_size           ? SettingKind::kSize
                                    : SettingKind::kChoice;
    if (is_size) {
      Require(bytes.size() == 2 && knob.multiple_of <= bytes[0] && bytes[0] <= bytes[1] &&
                  bytes[1] <= kMaxLimitBytes && bytes[0] % knob.multiple_of == 0,
              "bytes", "must be [LEAST, MOST], at most 4 MiB, and start at a multiple of multiple_of");
      knob.least_bytes = bytes[0];
      knob.most_bytes = bytes[1];
    }
    if (is_family && knob.env.empty()) knob.env = {"{name}={}"};
    Require(!knob.env.empty() && knob.env.back().ends_with("={}"), "env", "must end with NAME={}");
    // Each must be able to stand in a case file.
    const auto is_plain = [&](const std::string& text) {
      return IsPlainVariable(Filled(text, is_family ? "name" : "{name}", "0"));
    };
    Require(std::ranges::all_of(knob.env, is_plain), "env", "may hold only letters, digits and _-,.:^");
    Require(std::ranges::all_of(knob.values, [](const auto& v) { return IsPlainVariable("A=" + v); }),
            "values", "may hold only letters, digits and _-,.:^");
  }

  const toml::table& table_;
  std::string file_;
  std::set<std::string_view> asked_;
};

}  // namespace

std::string Filled(std::string text, std::string_view name, std::string_view value) {
  for (const auto& [hole, filling] : {std::pair(std::string_view("{name}"), name), {"{}", value}}) {
    if (const size_t at = text.find(hole); at != std::string::npos) text.replace(at, hole.size(), filling);
  }
  return text;
}

Profile ReadProfile(const std::filesystem::path& file) {
  std::error_code error;
  const size_t bytes = std::filesystem::file_size(file, error);
  if (error || bytes > kMaxProfileBytes)
    throw InputError(
        fmt::format("{}: {}", file.string(), error ? error.message() : "a profile is limited to 1 MiB"));
  toml::table table;
  try {
    table = toml::parse_file(file.string());
  } catch (const toml::parse_error& broken) {
    throw InputError(
        fmt::format("{}:{}: {}", file.string(), broken.source().begin.line, broken.description()));
  }
  Profile profile;
  Fields fields(table, file.string());
  fields.Read("library", profile.library);
  fields.Read("prefix", profile.prefix);
  fields.Read("route", profile.routes);
  fields.Read("setting", profile.knobs);
  fields.RefuseOthers();
  return profile;
}

}  // namespace mpifuzz
