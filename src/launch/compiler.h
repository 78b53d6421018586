// Finds programs on PATH, and C compilers among them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace mpifuzz {

bool IsProgram(const std::filesystem::path& path);

// Empty if not found.
std::filesystem::path OnPath(const std::string& name);

// The newest NAME-VERSION, as Debian installs compilers and their tools, or else NAME. Empty if not found.
std::filesystem::path NewestOnPath(const std::string& name);

struct Compiler {
  std::filesystem::path path;
  bool is_clang = false;
};

// Nothing if there is no such program.
std::optional<Compiler> CompilerNamed(const std::string& name);

// The newest of that family.
std::optional<Compiler> FindCompiler(bool clang);

}  // namespace mpifuzz
