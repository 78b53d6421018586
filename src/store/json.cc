#include "src/store/json.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "src/case/errors.h"
#include "src/case/line.h"
#include "src/case/setup.h"
#include "src/case/text_file.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;
constexpr size_t kMaxJsonBytes = 64 << 20;
constexpr int kMaxJsonDepth = 32;

double Rounded(double seconds) { return std::round(seconds * 1000) / 1000; }

// Each Fields lists the keys of an object, and serves both to write and to read it.
void Fields(auto& visit, ByteRange& range) { visit("offset", range.offset), visit("bytes", range.bytes); }

void Fields(auto& visit, Element& element) {
  Fields(visit, static_cast<ByteRange&>(element));
  visit("item", element.item), visit("number", element.number), visit("leaf", element.leaf);
}

void Fields(auto& visit, Picture& picture) {
  visit("caption", picture.caption), visit("whole", picture.whole), visit("outline", picture.outline);
  visit("window", picture.window), visit("elements", picture.elements);
  visit("expected", picture.expected), visit("actual", picture.actual);
}

void Fields(auto& visit, Rate& rate) { visit("runs", rate.runs), visit("failures", rate.failures); }

void Fields(auto& visit, Platform& platform) {
  visit("build", platform.build), visit("system", platform.system), visit("processor", platform.processor);
  visit("network", platform.network), visit("launcher", platform.launcher),
      visit("settings", platform.settings);
}

void Fields(auto& visit, Sample& sample) {
  visit("wall_s", sample.wall_s), visit("cases", sample.cases), visit("transfers", sample.transfers);
  visit("findings", sample.findings), visit("coverage", sample.coverage);
}

void Fields(auto& visit, BaselineStatus& known) {
  visit("id", known.id), visit("kind", known.kind), visit("title", known.title);
  visit("standing", known.standing), visit("hits", known.hits);
}

void Fields(auto& visit, Clue& clue) {
  visit("symptom", clue.pattern.symptom), visit("pattern", clue.pattern.needs), visit("site", clue.site);
  visit("family", clue.family), visit("gave_up", clue.gave_up), visit("signal", clue.signal);
  visit("stateful", clue.stateful);
}

void Fields(auto& visit, MutatorStats& mutator) {
  visit("runs", mutator.runs), visit("kept", mutator.kept), visit("features", mutator.features);
  visit("failures", mutator.failures), visit("run_s", mutator.run_s);
}

void Fields(auto& visit, Proof& proof) {
  visit("route", proof.route), visit("library_report", proof.library_report);
  visit("messages", proof.messages), visit("bytes", proof.bytes), visit("tcp_bytes", proof.tcp_bytes);
  visit("device_packets", proof.device_packets);
}

void Fields(auto& visit, Stats& s) {
  visit("library", s.library), visit("engine", s.engine), visit("seed", s.seed), visit("cases", s.cases);
  visit("datatypes", s.datatypes), visit("transfers", s.transfers), visit("payload_bytes", s.payload_bytes);
  visit("cpu_s", s.cpu_s), visit("wall_s", s.wall_s), visit("first_case_s", s.first_case_s);
  visit("restarts", s.restarts), visit("killed", s.killed), visit("out_of_memory", s.out_of_memory);
  visit("setups", s.setups), visit("refused_setups", s.refused_setups), visit("transport", s.transport);
  visit("device_packets", s.device_packets), visit("edges", s.edges), visit("calls", s.calls);
  visit("timeline", s.timeline);
}

void Fields(auto& visit, RunRecord& run) {
  visit("host", run.host), visit("machine", run.machine), visit("pid", run.pid), visit("ended", run.ended);
  visit("started_at", run.started_at), visit("saved_at", run.saved_at),
      visit("next_save_at", run.next_save_at);
  visit("cases_per_s", run.cases_per_s), visit("transfers_per_s", run.transfers_per_s),
      visit("hits", run.hits);
}

void Fields(auto& visit, Finding& f) {
  visit("id", f.id), visit("verdict", f.verdict), visit("kind", f.kind), visit("title", f.title);
  visit("observed", f.observed), visit("library", f.library), visit("ranks", f.ranks);
  visit("first_seen_s", f.first_seen_s), visit("hits", f.hits), visit("known", f.known);
  visit("upstream", f.upstream), visit("libraries", f.libraries), visit("variants", f.variants);
}

// What only report.md and report.html need.
void ReportFields(auto& visit, Finding& f) {
  visit("minimize_s", f.minimize_s), visit("rate", f.rate), visit("rule", f.rule), visit("remark", f.remark);
  visit("step", f.step), visit("rank", f.rank), visit("commands", f.commands), visit("output", f.output);
  visit("stacks", f.stacks), visit("platform", f.platform), visit("clues", f.clues);
}

template <class Value>
concept Plain = std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>;

template <class Value>
concept Map = requires { typename Value::mapped_type; };

struct JsonWriter {
  Json json = Json::object();

  void operator()(const char* key, auto value) { json[key] = Of(value); }
  void operator()(const char* key, std::optional<int64_t> value) {
    if (value) json[key] = *value;
  }

  template <class Value>
  static Json Of(Value& value) {
    if constexpr (std::is_floating_point_v<Value>) {
      return Rounded(value);
    } else if constexpr (Plain<Value>) {
      return value;
    } else if constexpr (std::is_enum_v<Value>) {
      return NameOf(value);
    } else if constexpr (Map<Value>) {
      JsonWriter object;
      for (const auto& [key, item] : value) object(key.c_str(), item);
      return object.json;
    } else if constexpr (std::ranges::range<Value>) {
      Json array = Json::array();
      for (auto& item : value) array.push_back(Of(item));
      return array;
    } else {
      JsonWriter object;
      Fields(object, value);
      return object.json;
    }
  }
};

// Throws std::exception.
struct JsonReader {
  const Json& json;

  void operator()(const char* key, auto& value) const {
    try {
      if (json.get_ref<const Json::object_t&>().count(key) > 0) JsonReader{json[key]}.Into(value);
    } catch (const Json::exception& error) {
      throw InputError(fmt::format("{:?} is not as mpifuzz writes it: {}", key, error.what()));
    }
  }

  template <class Value>
  void Into(Value& value) const {
    if constexpr (Plain<Value>) {
      json.get_to(value);
    } else if constexpr (std::is_enum_v<Value>) {
      const std::string name = Lowered(json.get<std::string>());
      constexpr auto kNames = NamesOf(Value{});
      const auto* const found = std::ranges::find(kNames, name);
      if (found == kNames.end())
        throw InputError(fmt::format("{:?} is not one of: {}", name, fmt::join(kNames, ", ")));
      value = static_cast<Value>(found - kNames.begin());
    } else if constexpr (std::is_same_v<Value, std::optional<int64_t>>) {
      json.get_to(value.emplace());
    } else if constexpr (Map<Value>) {
      for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) JsonReader{item}.Into(value[key]);
    } else if constexpr (std::ranges::range<Value>) {
      for (const Json& item : json.get_ref<const Json::array_t&>())
        JsonReader{item}.Into(value.emplace_back());
    } else {
      Fields(*this, value);
    }
  }
};

std::string TextOf(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

void ReadJson(const fs::path& file, const auto& read) {
  const std::string text = ReadText(file, kMaxJsonBytes);
  try {
    const Json json = Json::parse(text, [](int depth, auto&&...) {
      if (depth > kMaxJsonDepth) throw InputError("it is nested too deeply");
      return true;
    });
    const JsonReader reader{json};
    int format = kFormatVersion;
    reader("format", format);
    if (format != kFormatVersion) throw InputError(fmt::format("format {} needs a newer mpifuzz", format));
    read(reader);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

// So that sums of offsets cannot overflow, whoever wrote the file.
bool IsDrawable(const Picture& picture) {
  const auto is_modest = [](const ByteRange& range) {
    constexpr int64_t kLimit = int64_t{1} << 48;
    return range.offset > -kLimit && range.offset < kLimit && range.bytes >= 0 && range.bytes < kLimit;
  };
  return is_modest(picture.whole) && is_modest(picture.window) &&
         std::ranges::all_of(picture.outline, is_modest) &&
         std::ranges::all_of(picture.elements, is_modest) &&
         std::ssize(picture.actual) == picture.window.bytes &&
         picture.expected.size() == picture.actual.size();
}

JsonWriter WriterOf(Stats stats) {
  JsonWriter writer;
  writer("format", kFormatVersion);
  Fields(writer, stats);
  Json& json = writer.json;
  json["transport_proof"] = Json::array();
  for (Proof& proof : stats.proofs) {
    if (proof.problem.empty()) {
      json["transport_proof"].push_back(JsonWriter::Of(proof));
    } else {
      json["failed_routes"][proof.route] = proof.problem;
    }
  }
  if (!stats.guidance.mutators.empty())
    json.update({{"corpus", stats.guidance.corpus}, {"features", stats.guidance.features}});
  for (MutatorStats& mutator : stats.guidance.mutators)
    json["mutators"][mutator.name] = JsonWriter::Of(mutator);
  if (!stats.baseline.empty()) writer("baseline", stats.baseline);
  return writer;
}

void ReadInto(const JsonReader& reader, Stats& stats) {
  Fields(reader, stats);
  std::map<std::string, std::string> failed_routes;
  std::map<std::string, MutatorStats> mutators;
  reader("transport_proof", stats.proofs), reader("failed_routes", failed_routes);
  reader("corpus", stats.guidance.corpus), reader("features", stats.guidance.features);
  reader("mutators", mutators), reader("baseline", stats.baseline);
  for (const auto& [route, problem] : failed_routes) stats.proofs.push_back({route, problem});
  for (const auto& [name, mutator] : mutators) stats.guidance.mutators.emplace_back(mutator).name = name;
}

}  // namespace

std::string JsonText(const Finding& finding) {
  Finding f = finding;
  JsonWriter writer;
  writer("format", kFormatVersion);
  Fields(writer, f);
  Json& json = writer.json;
  json["env"] = Json::object();
  for (const std::string& setting : f.env)
    json["env"][std::string(NameOfVariable(setting))] = setting.substr(setting.find('=') + 1);
  json["patterns"] = json["symptoms"] = Json::array();
  for (const StoredPattern& pattern : f.patterns) {
    json["patterns"].push_back(pattern.needs);
    json["symptoms"].push_back(pattern.symptom);
  }
  if (!f.rule.empty()) ReportFields(writer, f);
  if (!f.wrong_bytes.caption.empty()) writer("wrong_bytes", f.wrong_bytes);
  return TextOf(json);
}

std::string ValidUtf8(std::string_view text) { return Json::parse(TextOf(text)); }

Finding ReadFindingJson(const fs::path& file) {
  Finding f;
  ReadJson(file, [&](const JsonReader& reader) {
    Fields(reader, f);
    ReportFields(reader, f);
    reader("wrong_bytes", f.wrong_bytes);
    if (!IsFindingId(f.id)) throw InputError("\"id\" must be of lower-case letters, digits, - and _");
    if (!IsDrawable(f.wrong_bytes)) throw InputError("\"wrong_bytes\" is not as mpifuzz writes it");
    const Json env = reader.json.value("env", Json::object());
    for (const auto& [name, value] : env.items()) f.env.push_back(name + "=" + value.get<std::string>());
    std::vector<std::string> needs, symptoms;
    reader("patterns", needs), reader("symptoms", symptoms);
    symptoms.resize(needs.size(), f.id.substr(0, f.id.rfind('-')));
    for (size_t i = 0; i < needs.size(); ++i) f.patterns.push_back({symptoms[i], needs[i]});
  });
  if (f.verdict == Verdict::kViolation) f.libraries.try_emplace(f.library, Result::kFails);
  return f;
}

std::string JsonText(const Stats& stats) { return TextOf(WriterOf(stats).json); }

Stats ReadStatsJson(const fs::path& file) {
  Stats stats;
  ReadJson(file, [&](const JsonReader& reader) { ReadInto(reader, stats); });
  return stats;
}

std::string JsonText(RunRecord run) {
  JsonWriter writer = WriterOf(run.stats);
  Fields(writer, run);
  return TextOf(writer.json, -1);
}

RunRecord ReadRunJson(const fs::path& file) {
  RunRecord run{.name = file.stem()};
  ReadJson(file, [&](const JsonReader& reader) {
    ReadInto(reader, run.stats);
    Fields(reader, run);
  });
  return run;
}

std::string JsonText(const CampaignStatus& status) {
  JsonWriter writer;
  const Stats& totals = status.totals;
  writer("format", kFormatVersion), writer("library", totals.library);
  for (const RunState state : {RunState::kAlive, RunState::kEnded, RunState::kLost})
    writer(fmt::format("workers_{}", NameOf(state)).c_str(), status.Count(state));
  writer("cases_per_s", status.cases_per_s), writer("transfers_per_s", status.transfers_per_s);
  writer("cases", totals.cases), writer("transfers", totals.transfers), writer("cpu_s", totals.cpu_s);
  writer("wall_s", totals.wall_s), writer("edges", totals.edges), writer("functions", totals.calls.size());
  writer("features", totals.guidance.features), writer("corpus", status.corpus);
  Json& json = writer.json;
  json["findings"] = json["workers"] = Json::array();
  for (const Finding& f : status.findings) {
    json["findings"].push_back({{"id", f.id},
                                {"verdict", NameOf(f.verdict)},
                                {"kind", f.kind},
                                {"title", f.title},
                                {"hits", f.hits},
                                {"known", f.known}});
  }
  for (const auto& [run, state] : status.workers) {
    json["workers"].push_back({{"name", run.Worker()},
                               {"state", NameOf(state)},
                               {"host", run.host},
                               {"saved_at", Rounded(run.saved_at)},
                               {"cases_per_s", Rounded(run.cases_per_s)}});
  }
  return TextOf(json);
}

}  // namespace mpifuzz
