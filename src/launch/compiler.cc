#include "src/launch/compiler.h"

#include <unistd.h>

#include <sstream>

#include "src/launch/job.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

fs::path NewestVersionOnPath(const std::string& name) {
  constexpr int kNewest = 40, kOldest = 7;
  for (int version = kNewest; version >= kOldest; --version) {
    if (fs::path found = OnPath(name + "-" + std::to_string(version)); !found.empty()) return found;
  }
  return "";
}

}  // namespace

bool IsProgram(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

fs::path OnPath(const std::string& name) {
  if (name.contains('/')) return IsProgram(name) ? fs::absolute(name) : "";
  const char* const search = std::getenv("PATH");
  std::istringstream folders(search != nullptr ? search : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (IsProgram(fs::path(folder) / name)) return fs::absolute(fs::path(folder) / name);
  }
  return "";
}

fs::path NewestOnPath(const std::string& name) {
  const fs::path numbered = NewestVersionOnPath(name);
  return numbered.empty() ? OnPath(name) : numbered;
}

std::optional<Compiler> CompilerNamed(const std::string& name) {
  const fs::path path = OnPath(name);
  if (path.empty()) return std::nullopt;
  return Compiler{path, RunToEnd({path, "--version"}).output.contains("clang")};
}

std::optional<Compiler> FindCompiler(bool clang) {
  const fs::path path = NewestOnPath(clang ? "clang" : "gcc");
  return path.empty() ? std::nullopt : std::optional(Compiler{path, clang});
}

}  // namespace mpifuzz
