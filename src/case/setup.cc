#include "src/case/setup.h"

#include <algorithm>
#include <cctype>

#include "src/case/text_file.h"

namespace mpifuzz {
namespace {

bool IsMadeOf(std::string_view text, std::string_view symbols) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || symbols.contains(c);
  });
}

std::string_view LastVariable(std::string_view text) { return text.substr(text.rfind(' ') + 1); }

}  // namespace

std::vector<std::string> Setting::Variables() const { return WordsOf(text); }
std::string_view Setting::Name() const { return NameOfVariable(LastVariable(text)); }
std::string_view Setting::Value() const { return LastVariable(text).substr(Name().size() + 1); }
std::string_view Setting::Essence() const { return kind == SettingKind::kSize ? Name() : LastVariable(text); }

bool Setup::Includes(const Setup& needed) const {
  return (needed.route.empty() || needed.route == route) &&
         std::ranges::all_of(needed.settings, [&](const Setting& setting) {
           return std::ranges::contains(settings, setting.Essence(), &Setting::Essence);
         });
}

std::vector<std::string> Setup::Essence() const {
  std::vector<std::string> words;
  if (!route.empty()) words.push_back(route);
  for (const Setting& setting : settings) words.emplace_back(setting.Essence());
  return words;
}

bool IsRouteName(std::string_view name) {
  const std::string_view transport = TransportOf(name);
  return (transport == "shm" || transport == "tcp" || transport == "ib") &&
         std::ranges::none_of(name, [](unsigned char c) { return std::isupper(c); }) &&
         (name == transport || IsMadeOf(name.substr(transport.size() + 1), "-_"));
}

bool IsPlainVariable(std::string_view variable) {
  const std::string_view name = NameOfVariable(variable);
  return name != variable && IsMadeOf(name, "_") && IsMadeOf(variable.substr(name.size() + 1), "_-,.:^");
}

}  // namespace mpifuzz
