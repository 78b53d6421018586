#include <fmt/format.h>

#include "src/campaign/describe.h"
#include "src/campaign/replay.h"
#include "src/campaign/reproducer.h"
#include "src/case/errors.h"
#include "src/cli/commands.h"
#include "src/cli/targets.h"
#include "src/emit/emit_c.h"
#include "src/launch/slowness.h"
#include "src/wire/system_counters.h"

namespace mpifuzz {
namespace {

void Say(std::string_view topic, const std::string& text) {
  fmt::print("{:<11} {}\n", fmt::format("{}:", topic), text);
  std::fflush(stdout);
}

std::string OptionalParts(const Capabilities& has) {
  std::vector<std::string_view> absent;
  for (int i = 0; i < kLeafCount; ++i) {
    if (!has.leaves[i]) absent.push_back(LeafOf(TypeId{i}).name);
  }
  const auto has_or_no = [](bool present) { return present ? "has the" : "no"; };
  return fmt::format(
      "{} large-count (_c) calls; {} partitioned calls; {} persistent collectives; {} MPI_Isendrecv calls; "
      "{} calls of MPI-IO; {} predefined types{}{}",
      has_or_no(has.c_calls), has_or_no(has.partitioned), has_or_no(has.persistent_collectives),
      has_or_no(has.isendrecv), has_or_no(has.files), has.leaves.count(), absent.empty() ? "" : ", without ",
      fmt::join(absent, " "));
}

std::string DeviceNames() {
  Strings names;
  for (const VerbsDevice& device : VerbsDevices()) names.push_back(device.name);
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, " "));
}

// Verbs listen where other machines can reach, so they are tried only on request.
void SayRoutes(const Target& target, Transports& transports, const std::string& asked) {
  std::vector<const Route*> routes;
  for (const char* transport : {"shm", "tcp", "ib"}) routes.append_range(target.tuning().Routes(transport));
  Strings names;
  std::ranges::transform(routes, std::back_inserter(names), &Route::name);
  Say("transports", fmt::format("{}", fmt::join(names, " ")));
  for (const Route* route : routes) {
    const std::string_view transport = TransportOf(route->name);
    if (asked.empty() ? transport == "ib" || target.leaves_choice() : transport != TransportOf(asked))
      continue;
    const Proof proof = transports.Prove(*route);
    Say(route->name, proof.problem.empty()
                         ? fmt::format("proved: {}", fmt::join(proof.library_report, "; "))
                         : "left out: " + proof.problem.substr(0, proof.problem.find('\n')));
  }
}

bool PassesKnownGoodCase(Runner& runner, const Case& good, std::string_view transport) {
  const int ranks = good.ranks;
  const std::optional<FailedCase> failed = runner.Run(good, kConfirmHangLimit);
  if (!failed) {
    Say(transport, fmt::format("ok: a known-good case passes on {} rank{}", ranks, ranks == 1 ? "" : "s"));
    return true;
  }
  const Description description = Describe(*failed, {});
  Say(transport, fmt::format("FAILED on a case that every working library passes: {}. {}\n{}",
                             description.title, description.observed, runner.WorldFor(good).last_words()));
  return false;
}

}  // namespace

ExitStatus DoctorCommand(const Arguments& arguments) {
  const Target target(TargetOptionsOf(arguments, arguments.Library()));
  Say("wrapper", target.library().wrapper());
  Say("launcher", fmt::format("{} ({})", target.launcher().path().string(), target.launcher().version()));
  const Coverage coverage;
  Runner runner(target, Deadline::Never(), &coverage);
  const LibraryFacts facts = runner.World(1).Facts();
  Say("library", facts.name);
  Say("offers", OptionalParts(facts.capabilities));
  const Strings& sanitizers = target.library().sanitizers().names;
  Say("sanitizers", sanitizers.empty() ? "none" : fmt::format("{}", fmt::join(sanitizers, " ")));
  Say("coverage", coverage.EdgeCount() > 0 ? fmt::format("{} edges", coverage.EdgeCount())
                                           : "none, so features of the cases guide the engines");
  if (MachineSlowness() > 1)
    Say("machine", fmt::format("emulated: limits of time are {} times the usual", MachineSlowness()));
  Say("settings", fmt::format("{} of the profiles' can be varied", target.tuning().setting_count()));
  Say("infiniband", DeviceNames());
  Transports transports(target);
  SayRoutes(target, transports, arguments.transport);
  Case pair = KnownGoodCase(2);
  ApplyTransport(arguments, pair);
  FitSetup(pair, transports);
  const std::string_view transport = !pair.setup.route.empty() ? TransportOf(pair.setup.route)
                                     : target.leaves_choice()  ? "native"
                                                               : "shm";
  const bool alone = PassesKnownGoodCase(runner, KnownGoodCase(1), "self");
  if (!PassesKnownGoodCase(runner, pair, transport) || !alone) return kFound;

  const ProgramResult result =
      Reproducer(target, EmitC(pair, {.title = "A known-good case"}), pair).Run(kConfirmHangLimit);
  if (result.kind != ProgramResult::kPassed)
    throw SetupError("a known-good C program fails, so findings could not be confirmed:\n" + result.output);
  Say("programs", "ok: a reproducer compiles and runs");
  return kNothingFound;
}

}  // namespace mpifuzz
