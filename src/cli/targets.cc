#include "src/cli/targets.h"

#include <fmt/format.h>

#include "src/case/errors.h"

namespace mpifuzz {

TargetOptions TargetOptionsOf(const Arguments& a, const std::string& library) {
  const TargetOptions options{.library = library,
                              .env = a.env,
                              .native = a.transport == "native",
                              .placement = {a.hosts, a.launcher},
                              .profiles = a.profiles};
  options.placement.Check();
  if (TransportOf(a.transport) == "shm" && a.hosts.size() > 1 && options.placement.MayLeaveMachine())
    throw InputError("--transport shm cannot join several --hosts");
  RequireDevice(a.transport, options.placement);
  return options;
}

std::string FitSetup(const Arguments& arguments, Transports& transports, Case& c) {
  // A case's own way to the transport stays.
  if (IsRouteName(arguments.transport) && arguments.transport != TransportOf(c.setup.route))
    c.setup.route = arguments.transport;
  const Strings left_out = transports.Adopt(c.setup);
  return left_out.empty() ? ""
                          : fmt::format("without what is no setting here: {}", fmt::join(left_out, "; "));
}

}  // namespace mpifuzz
