#include "src/launch/platform.h"

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "src/case/setup.h"
#include "src/launch/compiler.h"
#include "src/launch/sanitizers.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// The rest of the first line that starts with `key`.
std::string ValueIn(std::istream&& in, std::string_view key) {
  for (std::string line; std::getline(in, line);) {
    if (!line.starts_with(key)) continue;
    line.erase(0, line.find_first_not_of(" \t:=\"", key.size()));
    return line.substr(0, line.find_last_not_of('"') + 1);
  }
  return "";
}

// Open MPI's version names who built it and where.
std::string WithoutBuilder(std::string version) {
  const size_t sign = version.find('@');
  if (sign == std::string::npos) return version;
  const size_t start = version.find_last_of(" \t\n", sign) + 1;
  return version.replace(start, version.find_first_of(" ,\t\n", sign) - start, "USER@HOST");
}

// Unlike MPICH's, its version does not say.
std::string OpenMpiConfiguration(const fs::path& wrapper) {
  const fs::path tool = wrapper.parent_path() / "ompi_info";
  if (!IsProgram(tool)) return "";
  const std::string answer = RunToEnd({tool, "--config", "--parsable"}, SanitizerSettings()).output;
  const auto value = [&](std::string_view key) { return ValueIn(std::istringstream(answer), key); };
  return fmt::format("Configured with: {}\nC compiler: {} {}\n", value("config:cli"),
                     value("compiler:c:familyname"), value("compiler:c:version"));
}

}  // namespace

std::string DescribeBuild(const fs::path& wrapper, const std::string& version) {
  const fs::path prefix = wrapper.parent_path().parent_path();
  const char* const origin = prefix == "/usr"                    ? "the system's package"
                             : fs::exists(prefix / "conda-meta") ? "a conda package"
                                                                 : "an installation of its own";
  return fmt::format("{}\n{}Installed as: {}\n",
                     WithoutBuilder(version.substr(0, version.find_last_not_of(" \n") + 1)),
                     version.starts_with("Open MPI") ? OpenMpiConfiguration(wrapper) : "", origin);
}

std::string DescribeSystem() {
  utsname system{};
  uname(&system);
  return fmt::format("{}, {} {}, glibc {}", ValueIn(std::ifstream("/etc/os-release"), "PRETTY_NAME"),
                     system.sysname, system.release, gnu_get_libc_version());
}

std::string DescribeProcessor() {
  utsname system{};
  uname(&system);
  return fmt::format("{} ({}), {} logical cores", ValueIn(std::ifstream("/proc/cpuinfo"), "model name"),
                     system.machine, sysconf(_SC_NPROCESSORS_ONLN));
}

Strings InheritedSettings() {
  Strings settings;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view setting = *variable;
    if (std::ranges::any_of(kSettingPrefixes,
                            [&](std::string_view prefix) { return setting.starts_with(prefix); }))
      settings.emplace_back(setting);
  }
  std::ranges::sort(settings);
  return settings;
}

}  // namespace mpifuzz
