#include "src/cli/targets.h"

#include <fmt/format.h>
#include <unistd.h>

#include "src/campaign/known_bugs.h"
#include "src/case/errors.h"
#include "src/store/baseline.h"

namespace mpifuzz {

namespace {

std::string IoFolderOf(const Arguments& a) {
  if (a.io_folder.empty()) return "";
  if (!std::filesystem::is_directory(a.io_folder) || access(a.io_folder.c_str(), W_OK | X_OK) != 0)
    throw InputError(fmt::format("--io-dir {}: this is no folder that can be written to", a.io_folder));
  std::string folder = std::filesystem::canonical(a.io_folder);
  // ROMIO takes what precedes one for the name of a file system, and libraries cut longer paths.
  constexpr size_t kLongestPath = 150;
  if (folder.contains(':') || folder.size() > kLongestPath)
    throw InputError(fmt::format("--io-dir {}: its path must have no colon, and at most 150 bytes", folder));
  return folder;
}

}  // namespace

TargetOptions TargetOptionsOf(const Arguments& a, const std::string& library) {
  const TargetOptions options{.library = library,
                              .env = a.env,
                              .native = a.transport == "native",
                              .placement = Placement{a.hosts, a.launcher, a.nodes},
                              .profiles = a.profiles,
                              .io_folder = IoFolderOf(a)};
  options.placement.Check();
  if (TransportOf(a.transport) == "shm" && (a.hosts.size() > 1 || a.nodes > 1) &&
      options.placement.MayLeaveMachine())
    throw InputError("--transport shm cannot join several hosts");
  RequireDevice(a.transport, options.placement);
  return options;
}

std::vector<TargetOptions> ComparedTargets(const Arguments& arguments) {
  std::vector<TargetOptions> targets;
  targets.reserve(arguments.compared.size());
  for (const std::string& library : arguments.compared) targets.push_back({.library = library});
  return targets;
}

void ApplyTransport(const Arguments& arguments, Case& c) {
  // A case's own way to the transport stays.
  if (IsRouteName(arguments.transport) && arguments.transport != TransportOf(c.setup.route))
    c.setup.route = arguments.transport;
}

std::filesystem::path PathOfFindings(const std::string& name) {
  return name == "shipped" && !std::filesystem::exists(name) ? ShippedBugsFolder()
                                                             : std::filesystem::path(name);
}

std::vector<Finding> BaselineOf(const Arguments& arguments) {
  std::vector<Finding> findings;
  for (const std::string& name : arguments.baselines)
    findings.append_range(ReadBaseline(PathOfFindings(name)));
  return findings;
}

}  // namespace mpifuzz
