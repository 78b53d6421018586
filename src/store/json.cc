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
  visit("stacks", f.stacks), visit("platform", f.platform);
}

template <class Value>
concept Plain = std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>;

struct JsonWriter {
  Json json = Json::object();

  void operator()(const char* key, auto value) { json[key] = Of(value); }

  template <class Value>
  static Json Of(Value& value) {
    if constexpr (std::is_floating_point_v<Value>) {
      return Rounded(value);
    } else if constexpr (Plain<Value>) {
      return value;
    } else if constexpr (std::is_enum_v<Value>) {
      return NameOf(value);
    } else if constexpr (std::is_same_v<Value, Results>) {
      JsonWriter object;
      for (const auto& [library, result] : value) object(library.c_str(), result);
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
    } else if constexpr (std::is_same_v<Value, Results>) {
      for (const auto& [library, result] : json.get_ref<const Json::object_t&>())
        JsonReader{result}.Into(value[library]);
    } else if constexpr (std::ranges::range<Value>) {
      for (const Json& item : json.get_ref<const Json::array_t&>())
        JsonReader{item}.Into(value.emplace_back());
    } else {
      Fields(*this, value);
    }
  }
};

std::string TextOf(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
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

std::string JsonText(const Stats& stats) {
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
  JsonWriter writer{std::move(json)};
  if (!stats.baseline.empty()) writer("baseline", stats.baseline);
  writer("timeline", stats.timeline);
  return TextOf(writer.json);
}

Stats ReadStatsJson(const fs::path& file) {
  Stats stats;
  ReadJson(file, [&](const JsonReader& reader) {
    reader("library", stats.library), reader("engine", stats.engine), reader("seed", stats.seed);
    reader("cases", stats.cases), reader("transfers", stats.transfers), reader("wall_s", stats.wall_s);
    reader("transport", stats.transport), reader("timeline", stats.timeline),
        reader("baseline", stats.baseline);
    if (reader.json.contains("edges")) reader("edges", stats.edges.emplace());
  });
  return stats;
}

}  // namespace mpifuzz
