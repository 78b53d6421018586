#include "src/launch/target.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/case/errors.h"
#include "src/case/file_step.h"
#include "src/launch/platform.h"
#include "src/launch/resources.h"
#include "src/launch/scratch.h"
#include "src/launch/shell_words.h"
#include "src/launch/slowness.h"
#include "src/model/unique_name.h"
#include "src/mpi/binding.h"
#include "src/wire/confine_protocol.h"
#include "src/wire/system_counters.h"

namespace mpifuzz {
namespace {

// Each name once, with its last value.
Strings Merged(const Strings& env) {
  Strings merged;
  for (const std::string& variable : env) {
    const auto earlier = std::ranges::find(merged, NameOfVariable(variable), NameOfVariable);
    (earlier == merged.end() ? merged.emplace_back() : *earlier) = variable;
  }
  return merged;
}

}  // namespace

Tuning TuningOf(const Library& library, const std::string& version, Strings files, const Strings& pinned) {
  for (const char* shipped : {"open-mpi.toml", "mpich.toml", "fabrics.toml"})
    files.push_back(Resources() / "profiles" / shipped);
  std::vector<Profile> profiles;
  std::ranges::transform(files, std::back_inserter(profiles), ReadProfile);
  return {profiles, version, pinned, [&library] { return library.Ask("--variables"); }};
}

Target::Target(TargetOptions options)
    : options_(std::move(options)),
      library_(options_.library),
      launchers_(Launcher::Candidates(library_.wrapper(), options_.placement)),
      version_(library_.Version()),
      tuning_(TuningOf(library_, version_, options_.profiles, options_.env)) {
  RemoveAbandonedScratch(Job::FastFolder());
  if (launchers_.size() == 1) return;
  std::string reasons;
  for (; !launchers_.empty(); launchers_.erase(launchers_.begin())) {
    const std::string problem = ProblemOfLauncher();
    if (problem.empty()) return;
    reasons += fmt::format("\n{}: {}", mpifuzz::ShellLine(launcher().PlainCommand(2, {})), problem);
  }
  throw SetupError(
      fmt::format("nothing in this allocation starts one world of two ranks of {}; --launcher "
                  "gives the site's own launch line.{}",
                  name(), reasons));
}

std::string Target::ProblemOfLauncher() const {
  constexpr size_t kShownBytes = 600;
  const std::unique_ptr<Launch> job = StartProbe({}, {});
  for (const auto until = Clock::now() + std::chrono::minutes(1); Clock::now() < until;) {
    const bool ended = job->WaitFor(Seconds(0.01)).has_value();
    if (job->Output(0, Job::kAll).contains(MPIFUZZ_PROBE_END)) return "";
    if (ended) return "it ended. " + job->Output(0, kShownBytes);
  }
  return "no answer came. " + job->Output(0, kShownBytes);
}

std::unique_ptr<Launch> Target::StartProbe(const Setup& setup, const Strings& env) const {
  Strings program = {"/usr/bin/env", fmt::format("{}={}", kShareCoresVariable, MachineSlowness())};
  program.append_range(env);
  program.append_range(Strings{library_.rank_program(), "--probe"});
  return Start(2, program, setup);
}

const std::string& Target::build() const {
  std::call_once(describing_,
                 [this] { build_ = DescribeBuild(library_.wrapper(), FactsFrom(version_, {}).version); });
  return build_;
}

std::string Target::DescribeNetwork(int ranks, const Setup& setup) const {
  const Route* const route = RouteOf(setup);
  const std::string_view transport = route == nullptr ? "" : TransportOf(route->name);
  const std::string way = transport == "shm"   ? "shared memory"
                          : transport == "tcp" ? "TCP"
                          : transport == "ib"  ? "InfiniBand verbs"
                                               : "whatever the site's settings choose";
  return fmt::format("{}, {}{}", placement().MayLeaveMachine() ? "The site's hosts" : "One machine",
                     ranks == 1 && setup.route.empty() ? "one process" : way,
                     setup.route.empty() ? "" : fmt::format(" ({})", setup.route));
}

const Route* Target::RouteOf(const Setup& setup) const {
  return setup.route.empty() && leaves_choice() ? nullptr : tuning_.RouteOf(setup);
}

Strings Target::EnvOf(const Route* route) const {
  if (route == nullptr) return {};
  Strings env = route->env;
  if (!placement().MayLeaveMachine()) env.append_range(route->local_env);
  if (!route->softroce_env.empty() && std::ranges::any_of(VerbsDevices(), &VerbsDevice::is_soft_roce))
    env.append_range(route->softroce_env);
  return env;
}

Strings Target::EnvOf(const Setup& setup) const {
  Strings env = EnvOf(setup.route.empty() ? nullptr : RouteOf(setup));
  for (const Setting& setting : setup.settings) env.append_range(setting.Variables());
  env.append_range(options_.env);
  return Merged(env);
}

// What keeps a launch quick and quiet, and has no bearing on the way that messages take.
Strings Target::HarnessEnv(const Route* route) const {
  Strings env = library_.QuietEnv();
  if (route == nullptr) return env;
  // hwloc's scan of devices, UCX's memory hooks and libfabric's shared receive buffers take most of a start.
  // Only the last two matter to a network, and the hooks only to verbs.
  env.append_range(
      Strings{fmt::format("{}=1", kNoGpuVariable),
              "HWLOC_COMPONENTS=-pci,-linuxio,-linuxpci,-opencl,-cuda,-nvml,-rsmi,-levelzero,-gl"});
  if (TransportOf(route->name) != "ib") env.emplace_back("UCX_MEM_EVENTS=no");
  if (TransportOf(route->name) == "shm") env.emplace_back("FI_OFI_RXM_USE_SRX=0");
  return env;
}

std::unique_ptr<Launch> Target::Start(int ranks, const Strings& program, const Setup& setup,
                                      std::string welcome) const {
  const Placement& placement = this->placement();
  auto gate = placement.IsRelayed()
                  ? std::make_unique<Gate>(ranks, placement.MayLeaveMachine(), std::move(welcome))
                  : nullptr;
  const std::filesystem::path scratch = Job::NewScratch(Job::FastFolder());
  const std::string confine = Resources() / "libconfine.so";
  const char* const preloaded = std::getenv("LD_PRELOAD");
  // Not through the job's environment: the keeper would then die with mpifuzz, before it has cleaned up.
  const std::string preload = fmt::format("LD_PRELOAD={} {}", preloaded != nullptr ? preloaded : "", confine);

  Strings env = HarnessEnv(RouteOf(setup));
  if (setup.route.empty()) env.append_range(EnvOf(RouteOf(setup)));
  if (placement.MayLeaveMachine()) env.push_back(fmt::format("{}=1", kOtherHostsVariable));
  // Whatever the launcher, since Open MPI's ranks make these files even when another's starts them.
  for (const char* component : {"btl_vader", "btl_sm", "osc_rdma", "osc_sm", "osc_ucx"})
    env.push_back(fmt::format("OMPI_MCA_{}_backing_directory={}", component, scratch.string()));

  Strings rank = {"/usr/bin/env"};
  if (gate != nullptr) {
    // A launcher need not pass its environment on to other hosts.
    rank = {Resources() / "agent", gate->ticket_path(), scratch, "/usr/bin/env", preload};
    rank.append_range(Job::ScratchEnv(scratch));
    rank.append_range(env);
  }
  for (const std::string& variable : EnvOf(setup)) {
    rank.push_back(variable.starts_with("LD_PRELOAD=") ? fmt::format("{} {}", variable, confine)
                                                       : WithSanitizerOptions(variable));
  }
  // Libraries name semaphores after a file, whatever its folder, so the stem is unique too.
  const std::filesystem::path files =
      options_.io_folder.empty() ? scratch : options_.io_folder / scratch.filename();
  if (!options_.io_folder.empty() || !placement.MayLeaveMachine())
    rank.push_back(fmt::format("{}={}", kFileStemVariable, (files / UniqueName()).string()));
  rank.push_back(fmt::format("{}={}", kMemoryVariable, options_.memory_bytes));
  rank.append_range(program);

  Strings command = {"/usr/bin/env", preload};
  command.append_range(launcher().Command(ranks, rank));
  env.append_range(launcher().Env());
  if (!options_.io_folder.empty())
    env.push_back(fmt::format("{}={}", kSecondParentVariable, options_.io_folder));
  if (gate != nullptr) env.push_back(fmt::format("{}=1", kLingerVariable));
  return std::make_unique<Launch>(scratch, command, env, std::move(gate));
}

std::string Target::ShellLine(int ranks, const std::string& program, const Setup& setup) const {
  Strings words = EnvOf(setup.route.empty() ? RouteOf(setup) : nullptr), rank = EnvOf(setup);
  if (library_.sanitizers().Any())
    words.append_range(Strings{"ASAN_OPTIONS=detect_leaks=0", "UBSAN_OPTIONS=print_stacktrace=1"});
  if (!words.empty()) words.insert(words.begin(), "env");
  if (!rank.empty()) rank.insert(rank.begin(), "env");
  rank.push_back(program);
  words.append_range(launcher().PlainCommand(ranks, rank));
  return mpifuzz::ShellLine(words);
}

int Target::Patience(const Setup& setup) const {
  const Route* const route = RouteOf(setup);
  // Of a fabric that we know nothing of, we expect what we do of verbs.
  constexpr int kPatienceWithUnknown = 4;
  return route != nullptr ? route->patience : placement().MayLeaveMachine() ? kPatienceWithUnknown : 1;
}

}  // namespace mpifuzz
