#include "src/cli/targets.h"

#include "src/campaign/known_bugs.h"
#include "src/case/errors.h"
#include "src/model/append.h"
#include "src/store/baseline.h"

namespace mpifuzz {

TargetOptions TargetOptionsOf(const Arguments& a, const std::string& library) {
  const TargetOptions options{.library = library,
                              .env = a.env,
                              .native = a.transport == "native",
                              .placement = {a.hosts, a.launcher, a.nodes},
                              .profiles = a.profiles};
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
  for (const std::string& name : arguments.baselines) Append(findings, ReadBaseline(PathOfFindings(name)));
  return findings;
}

}  // namespace mpifuzz
