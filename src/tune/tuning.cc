#include "src/tune/tuning.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "src/case/line.h"
#include "src/model/stable_hash.h"

namespace mpifuzz {
namespace {

constexpr int64_t kLargestLimit = 1 << 20;

int64_t NumberIn(std::string_view text) {
  int64_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

// Each power of two is as likely as the next, and the smallest a little more.
int64_t DrawBytes(const Knob& knob, Choices& choices) {
  const auto doublings = static_cast<int64_t>(std::bit_width<uint64_t>(knob.most_bytes / knob.least_bytes));
  const int64_t low = knob.least_bytes << std::min({choices.Below(doublings), choices.Below(2 * doublings)});
  const int64_t bytes = choices.Between(low, std::min(2 * low, knob.most_bytes));
  return bytes - bytes % knob.multiple_of;
}

bool Bears(const Knob& knob, Theme theme) {
  if (knob.theme) return theme == *knob.theme;
  return knob.kind != SettingKind::kAlgorithm || theme >= Theme::kPrograms;
}

Setting SettingOf(const Knob& knob, const std::string& value) {
  Setting setting{.kind = knob.kind};
  for (const std::string& variable : knob.env)
    setting.text.append(setting.text.empty() ? "" : " ").append(Filled(variable, "", value));
  return setting;
}

}  // namespace

Tuning::Tuning(const std::vector<Profile>& profiles, const std::string& version, Strings pinned,
               std::function<std::string()> list_variables)
    : pinned_(std::move(pinned)), list_variables_(std::move(list_variables)) {
  for (const Profile& profile : profiles) {
    if (!profile.library.FoundIn(version)) continue;
    if (prefix_.empty()) prefix_ = profile.prefix;
    for (const Route& route : profile.routes) {
      if (route.version.FoundIn(version) && !std::ranges::contains(routes_, route.name, &Route::name))
        routes_.push_back(route);
    }
    std::ranges::copy_if(profile.knobs, std::back_inserter(families_),
                         [&](const Knob& knob) { return knob.version.FoundIn(version); });
  }
}

const Tuning::Checked& Tuning::checked() const {
  std::call_once(checking_, [this] {
    checked_.variables = ReadControlVariables(list_variables_(), prefix_);
    for (const Knob& family : families_) {
      if (family.each.text().empty()) AddKnob(family, "");
      for (const auto& [name, variable] : checked_.variables) {
        if (family.each.Matches(name)) AddKnob(family, name);
      }
    }
  });
  return checked_;
}

void Tuning::AddKnob(Knob knob, const std::string& name) const {
  Strings names;
  for (std::string& variable : knob.env) {
    variable = Filled(variable, name, "{}");
    names.emplace_back(NameOfVariable(variable));
    if (!prefix_.empty() && variable.starts_with(prefix_)) knob.needs.push_back(names.back());
  }
  const auto is_reported = [&](const std::string& one) { return checked_.variables.contains(one); };
  if (!std::ranges::all_of(knob.needs, is_reported) || checked_.knob_of.contains(names.back())) return;
  if (is_reported(names.back()) && knob.most_bytes == 0) {
    const ControlVariable& reported = checked_.variables.at(names.back());
    Strings listed = reported.choices;
    listed.append_range(knob.listed_by.GroupsIn(reported.description));
    // Open MPI lists a switch as false and true, and takes 0 and 1 as well.
    const bool lists = !knob.listed_by.text().empty() || (!listed.empty() && listed[0] != "false");
    if (knob.values.empty()) knob.values = listed;
    std::erase_if(knob.values, [&](const std::string& value) {
      return (lists && !std::ranges::contains(listed, value)) || !IsPlainVariable("A=" + value);
    });
  }
  std::erase_if(knob.values, [&](const std::string& v) { return std::ranges::contains(knob.except, v); });
  if (knob.values.empty() && knob.most_bytes == 0) return;
  for (const std::string& one : names) {
    checked_.knob_of.emplace(one, checked_.knobs.size());
    checked_.spelling_of_lowered.emplace(Lowered(one), one);
  }
  checked_.knobs.push_back(std::move(knob));
}

bool Tuning::Reports(const Strings& names) const {
  return std::ranges::all_of(names,
                             [&](const std::string& name) { return checked().variables.contains(name); });
}

std::optional<std::string_view> Tuning::PinnedValue(std::string_view name) const {
  const auto found = std::ranges::find(pinned_.rbegin(), pinned_.rend(), name, NameOfVariable);
  if (found == pinned_.rend()) return std::nullopt;
  return std::string_view(*found).substr(name.size() + 1);
}

bool Tuning::Contradicted(const Route& route) const {
  return std::ranges::any_of(route.env, [&](std::string_view variable) {
    const std::optional<std::string_view> value = PinnedValue(NameOfVariable(variable));
    return value && *value != variable.substr(variable.find('=') + 1);
  });
}

const Route* Tuning::usual() const {
  const auto found = std::ranges::find_if(
      routes_, [](const Route& route) { return TransportOf(route.name) == "shm" && route.needs.empty(); });
  return found == routes_.end() ? nullptr : &*found;
}

std::vector<const Route*> Tuning::Routes(std::string_view asked) const {
  std::vector<const Route*> routes, contradicted;
  for (const Route& route : routes_) {
    if ((route.name == asked || TransportOf(route.name) == asked) && Reports(route.needs))
      (Contradicted(route) ? contradicted : routes).push_back(&route);
  }
  routes.append_range(contradicted);
  return routes;
}

const Route* Tuning::RouteOf(const Setup& setup) const {
  const auto found = std::ranges::find(routes_, setup.route, &Route::name);
  return found == routes_.end() ? usual() : &*found;
}

Setup Tuning::Draw(const std::string& route, Theme theme, uint64_t seed, int64_t turn) const {
  Setup setup{.route = route};
  const Route* const taken = RouteOf(setup);
  for (const Knob& knob : checked().knobs) {
    const auto is_pinned = [&](const std::string& v) { return PinnedValue(NameOfVariable(v)).has_value(); };
    const uint64_t stream = StableHash(knob.env.back());
    Choices choices(seed, stream, turn);
    if (!knob.routes.FoundIn(taken != nullptr ? taken->name : "") ||
        std::ranges::any_of(knob.env, is_pinned) || !Bears(knob, theme) || !choices.Percent(knob.percent))
      continue;
    const auto count = std::ssize(knob.values);
    // Each round starts elsewhere, so that the values of two settings meet in every way.
    const std::string value =
        count == 0 ? std::to_string(DrawBytes(knob, choices))
                   : knob.values[(Choices(seed, ~stream, turn / count).Below(count) + turn) % count];
    setup.settings.push_back(SettingOf(knob, value));
  }
  return setup;
}

std::optional<Setting> Tuning::Adopt(const Setting& setting) const {
  Setting adopted;
  for (const std::string& variable : setting.Variables()) {
    const std::string name(NameOfVariable(variable));
    const auto spelling = checked().spelling_of_lowered.find(Lowered(name));
    if (spelling == checked_.spelling_of_lowered.end()) return std::nullopt;
    const Knob& knob = checked_.knobs[checked_.knob_of.at(spelling->second)];
    std::string value = variable.substr(name.size() + 1);
    // What a library does with a size that cannot hold its headers says nothing against it.
    if (knob.kind == SettingKind::kSize &&
        (NumberIn(value) < knob.least_bytes || NumberIn(value) % knob.multiple_of != 0))
      return std::nullopt;
    if (knob.most_bytes == 0 && NameOfVariable(knob.env.back()) == spelling->second) {
      const auto listed = std::ranges::find(knob.values, value, Lowered);
      // A library may take a choice by its number too.
      if (listed == knob.values.end() && value != std::to_string(NumberIn(value))) return std::nullopt;
      if (listed != knob.values.end()) value = *listed;
    }
    adopted.text.append(adopted.text.empty() ? "" : " ").append(spelling->second + "=" + value);
    adopted.kind = knob.kind;
  }
  return adopted;
}

std::vector<Traits> Tuning::Excluded(const Setup& setup) const {
  const Route* const route = RouteOf(setup);
  std::vector<Traits> excluded = route != nullptr ? route->not_for : std::vector<Traits>();
  for (const Setting& setting : setup.settings) {
    for (const Traits& step : checked().knobs[checked().knob_of.find(setting.Name())->second].not_for) {
      if (!std::ranges::contains(excluded, step)) excluded.push_back(step);
    }
  }
  return excluded;
}

int64_t Tuning::SmallestFragment(const Setup& setup) const {
  int64_t smallest = 0;
  const auto note = [&](std::string_view value) {
    const int64_t bytes = NumberIn(value);
    if (bytes > 0 && (smallest == 0 || bytes < smallest)) smallest = bytes;
  };
  for (const Setting& setting : setup.settings)
    note(setting.kind == SettingKind::kSize ? setting.Value() : "");
  const auto note_variable = [&](const std::string& name) {
    const char* const inherited = std::getenv(name.c_str());
    note(PinnedValue(name).value_or(inherited != nullptr ? inherited : ""));
  };
  for (const Route& route : routes_) std::ranges::for_each(route.limits, note_variable);
  for (const Knob& knob : families_) {
    if (knob.kind == SettingKind::kSize) note_variable(std::string(NameOfVariable(knob.env.back())));
  }
  return smallest;
}

std::vector<int64_t> Tuning::LimitsInForce(const Setup& setup) const {
  std::vector<int64_t> limits;
  Strings replaced;
  for (const Setting& setting : setup.settings) {
    if (setting.kind == SettingKind::kSize) limits.push_back(NumberIn(setting.Value()));
    for (const std::string& variable : setting.Variables()) replaced.emplace_back(NameOfVariable(variable));
  }
  const Route* const route = RouteOf(setup);
  for (const std::string& limit : route != nullptr ? route->limits : Strings()) {
    if (std::ranges::contains(replaced, limit)) continue;
    const auto reported = checked().variables.find(limit);
    const int64_t usual = reported != checked_.variables.end() ? reported->second.value : NumberIn(limit);
    limits.push_back(PinnedValue(limit) ? NumberIn(PinnedValue(limit).value_or("")) : usual);
  }
  std::erase_if(limits, [](int64_t bytes) { return bytes <= 0 || bytes > kLargestLimit; });
  return limits;
}

}  // namespace mpifuzz
