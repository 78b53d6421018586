#include "src/instrument/source_tree.h"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// Few systems list source packages. These are the lines that would, for each archive of the distribution.
std::string SourceLines() {
  const Finished listed = RunToEnd({"apt-get", "indextargets", "--format",
                                    "$(REPO_URI) $(RELEASE) $(COMPONENT) $(ORIGIN)", "Identifier: Packages"});
  std::set<std::string> lines;
  std::istringstream targets(listed.status == 0 ? listed.output : "");
  for (std::string line; std::getline(targets, line);) {
    const size_t origin = line.rfind(' ') + 1;
    if (line.substr(origin) == "Debian" || line.substr(origin) == "Ubuntu")
      lines.insert("deb-src " + line.substr(0, origin) + "\n");
  }
  if (lines.empty()) {
    throw SetupError(
        "with no SOURCE, build-mpi asks apt for MPICH, but apt knows no Debian or Ubuntu archive here. Run "
        "apt-get update, or name a tarball or a source tree");
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

// With lists of its own, which needs no root and leaves the system's alone.
void FetchPackage(const fs::path& work, const fs::path& into, BuildLog& log) {
  const fs::path apt = work / "apt";
  for (const char* folder : {"lists/partial", "parts", "cache"}) fs::create_directories(apt / folder);
  std::ofstream(apt / "sources.list") << SourceLines();
  const auto apt_get = [&](const Strings& arguments) {
    Strings command = {"apt-get"};
    for (const auto& [option, name] : {std::pair("Etc::SourceList", "sources.list"),
                                       {"Etc::SourceParts", "parts"},
                                       {"State::Lists", "lists"},
                                       {"Cache", "cache"}}) {
      command.append_range(Strings{"-o", fmt::format("Dir::{}={}", option, (apt / name).string())});
    }
    command.append_range(arguments);
    return command;
  };
  log.Run({"list source packages", apt, apt_get({"update"})});
  log.Run({"fetch MPICH", into, apt_get({"source", "mpich"})});
}

}  // namespace

fs::path CopySource(const fs::path& source, const fs::path& work, BuildLog& log) {
  fs::path into = work / "source";
  fs::create_directory(into);
  if (source.empty()) {
    FetchPackage(work, into, log);
  } else if (fs::is_directory(source)) {
    log.Run({"copy", work, {"cp", "-a", source / ".", into}});
  } else {
    try {
      log.Run({"unpack", into, {"tar", "--no-same-owner", "-xf", source}});
    } catch (const SetupError& error) {
      throw InputError(fmt::format("{} is no tarball that tar can read: {}", source.string(), error.what()));
    }
  }
  if (fs::exists(into / "configure.ac")) return into;
  for (const auto& entry : fs::directory_iterator(into)) {
    if (fs::exists(entry.path() / "configure.ac")) return entry.path();
  }
  throw InputError(
      fmt::format("{} is not the source of MPICH or Open MPI: it has no configure.ac", source.string()));
}

}  // namespace mpifuzz
