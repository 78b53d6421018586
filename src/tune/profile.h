// What is known of a family of libraries: the ways to each transport, and the settings worth varying.
// docs/profiles.md describes the file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/case/setup.h"
#include "src/generate/swarm.h"
#include "src/steer/traits.h"
#include "src/tune/expression.h"

namespace mpifuzz {

using Strings = std::vector<std::string>;

// What routes and settings have in common.
struct Entry {
  Expression version;
  Strings needs;  // Variables that the library must report.
  Strings env;
  std::vector<Traits> not_for;  // Steps that it is not meant for.
};

struct Route : Entry {
  std::string name;
  Strings local_env;     // Also set if all ranks are on this machine.
  Strings softroce_env;  // Also set if the device is Soft-RoCE.
  Strings report_env;    // Makes the library say what it chose.
  std::vector<Expression> report;
  Strings limits;  // Numbers of bytes, or variables that hold one.
  int patience = 1;
};

// A setting with its value left open. In `env`, {} stands for the value and {name} for a match of `each`.
struct Knob : Entry {
  SettingKind kind{};
  Expression routes, each, listed_by;
  Strings values, except;
  int64_t least_bytes = 0, most_bytes = 0, multiple_of = 1;
  int percent = 50;
  std::optional<Theme> theme;  // The only one that it is drawn for.
};

struct Profile {
  Expression library;
  std::string prefix;  // Of the environment variables that MPI_T reports, with or without it.
  std::vector<Route> routes;
  std::vector<Knob> knobs;
};

// One of a knob's `env`, with its holes filled.
std::string Filled(std::string text, std::string_view name, std::string_view value);

// Throws InputError with the file and the line.
Profile ReadProfile(const std::filesystem::path& file);

}  // namespace mpifuzz
