// What a case asks of the launch: a transport, and settings of the library.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mpifuzz {

// Of the variables of MPI libraries and their networks.
constexpr std::array<std::string_view, 7> kSettingPrefixes = {"OMPI_MCA_", "MPIR_CVAR_", "MVP_", "MV2_",
                                                              "I_MPI_",    "UCX_",       "FI_"};

enum class SettingKind : uint8_t {
  kChoice,
  kSize,       // A limit in bytes. A bug that needs one value usually shows with many.
  kAlgorithm,  // Of collectives.
};

// Variables that are valid only together, and so are drawn and dropped as one.
struct Setting {
  std::string text;  // NAME=VALUE, separated by single spaces. The last one names the setting.
  SettingKind kind{};

  std::vector<std::string> Variables() const;
  std::string_view Name() const;
  std::string_view Value() const;
  // What a failure that needs this setting has in common with its like.
  std::string_view Essence() const;

  auto operator<=>(const Setting&) const = default;
};

struct Setup {
  std::string route;  // A transport, perhaps with the way to it, as in "tcp:ucx". Empty for the usual one.
  std::vector<Setting> settings;

  bool empty() const { return route.empty() && settings.empty(); }
  // Whether a failure that needs `needed` can show under this one.
  bool Includes(const Setup& needed) const;
  // The route, and the essence of each setting.
  std::vector<std::string> Essence() const;

  auto operator<=>(const Setup&) const = default;
};

// "tcp" for "tcp:ucx".
inline std::string_view TransportOf(std::string_view route) { return route.substr(0, route.find(':')); }

// Whether it is shm, tcp or ib, alone or with a way in lower case.
bool IsRouteName(std::string_view name);

inline std::string_view NameOfVariable(std::string_view variable) {
  return variable.substr(0, variable.find('='));
}

// NAME=VALUE, where the value can be no path, no command and no word for a shell.
bool IsPlainVariable(std::string_view variable);

}  // namespace mpifuzz
