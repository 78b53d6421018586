#include "src/launch/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "src/launch/confine_protocol.h"
#include "src/launch/platform.h"
#include "src/launch/resources.h"
#include "src/model/append.h"
#include "src/wire/system_counters.h"

namespace mpifuzz {
namespace {

std::string ShellWord(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("_-+=/.,:^").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::vector<Profile> ReadProfiles(Strings files) {
  for (const char* shipped : {"open-mpi.toml", "mpich.toml", "fabrics.toml"})
    files.push_back(Resources() / "profiles" / shipped);
  std::vector<Profile> profiles;
  std::ranges::transform(files, std::back_inserter(profiles), ReadProfile);
  return profiles;
}

std::string VersionIn(const std::string& answer) {
  constexpr std::string_view kLabel = "version: ";
  const size_t label = answer.find(kLabel);
  return label == std::string::npos ? "" : answer.substr(label + kLabel.size());
}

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

Target::Target(TargetOptions options)
    : options_(std::move(options)),
      library_(options_.library),
      launcher_(library_.wrapper(), options_.placement),
      version_(VersionIn(Ask("--version"))),
      tuning_(ReadProfiles(options_.profiles), version_, options_.env,
              [this] { return Ask("--variables"); }) {}

// The rank program answers these without MPI_Init, and so without a launcher.
std::string Target::Ask(const std::string& question) const {
  Strings env = SanitizerSettings();
  Append(env, HarnessEnv(nullptr));
  Job job(Job::NewScratch(Job::FastFolder()), {library_.rank_program(), question}, env);
  job.WaitFor(std::chrono::minutes(1));
  return job.Output(0, Job::kAll);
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
  return fmt::format("{}, {}{}", options_.placement.MayLeaveMachine() ? "The site's hosts" : "One machine",
                     ranks == 1 && setup.route.empty() ? "one process" : way,
                     setup.route.empty() ? "" : fmt::format(" ({})", setup.route));
}

const Route* Target::RouteOf(const Setup& setup) const {
  return setup.route.empty() && leaves_choice() ? nullptr : tuning_.RouteOf(setup);
}

Strings Target::EnvOf(const Route* route) const {
  if (route == nullptr) return {};
  Strings env = route->env;
  if (!options_.placement.MayLeaveMachine()) Append(env, route->local_env);
  if (!route->softroce_env.empty() && std::ranges::any_of(VerbsDevices(), &VerbsDevice::is_soft_roce))
    Append(env, route->softroce_env);
  return env;
}

Strings Target::EnvOf(const Setup& setup) const {
  Strings env = EnvOf(setup.route.empty() ? nullptr : RouteOf(setup));
  for (const Setting& setting : setup.settings) Append(env, setting.Variables());
  Append(env, options_.env);
  return Merged(env);
}

// What keeps a launch quick and quiet, and has no bearing on the way that messages take.
Strings Target::HarnessEnv(const Route* route) const {
  // A library that is merely linked to PSM would catch every crash, and write a file about it.
  Strings env = {"IPATH_NO_BACKTRACE=1"};
  // These patch the allocator, which a sanitizer has replaced.
  if (library_.sanitizers().Any())
    Append(env, {"UCX_MEM_EVENTS=no", "FI_MR_CACHE_MONITOR=disabled", "FI_MR_CACHE_MAX_COUNT=0",
                 "OMPI_MCA_memory=^patcher"});
  if (route == nullptr) return env;
  // hwloc's scan of devices, UCX's memory hooks and libfabric's shared receive buffers take most of a start.
  // Only the last two matter to a network, and the hooks only to verbs.
  Append(env, {fmt::format("{}=1", kNoGpuVariable),
               "HWLOC_COMPONENTS=-pci,-linuxio,-linuxpci,-opencl,-cuda,-nvml,-rsmi,-levelzero,-gl"});
  if (TransportOf(route->name) != "ib") env.emplace_back("UCX_MEM_EVENTS=no");
  if (TransportOf(route->name) == "shm") env.emplace_back("FI_OFI_RXM_USE_SRX=0");
  return env;
}

std::unique_ptr<Launch> Target::Start(int ranks, const Strings& program, const Setup& setup,
                                      std::string welcome) const {
  const Placement& placement = options_.placement;
  auto gate = placement.IsRelayed()
                  ? std::make_unique<Gate>(ranks, placement.MayLeaveMachine(), std::move(welcome))
                  : nullptr;
  const std::filesystem::path scratch = Job::NewScratch(Job::FastFolder());
  const std::string confine = Resources() / "libconfine.so";
  const char* const preloaded = std::getenv("LD_PRELOAD");
  // Not through the job's environment: the keeper would then die with mpifuzz, before it has cleaned up.
  const std::string preload = fmt::format("LD_PRELOAD={} {}", preloaded != nullptr ? preloaded : "", confine);

  Strings env = SanitizerSettings();
  Append(env, HarnessEnv(RouteOf(setup)));
  if (setup.route.empty()) Append(env, EnvOf(RouteOf(setup)));
  if (placement.MayLeaveMachine()) env.push_back(fmt::format("{}=1", kOtherHostsVariable));
  // Whatever the launcher, since Open MPI's ranks make these files even when another's starts them.
  for (const char* component : {"btl_vader", "btl_sm", "osc_rdma", "osc_sm", "osc_ucx"})
    env.push_back(fmt::format("OMPI_MCA_{}_backing_directory={}", component, scratch.string()));

  Strings rank = {"/usr/bin/env"};
  if (gate != nullptr) {
    // A launcher need not pass its environment on to other hosts.
    rank = {Resources() / "agent", gate->ticket_path(), scratch, "/usr/bin/env", preload};
    Append(rank, Job::ScratchEnv(scratch));
    Append(rank, env);
  }
  for (const std::string& variable : EnvOf(setup)) {
    rank.push_back(variable.starts_with("LD_PRELOAD=") ? fmt::format("{} {}", variable, confine)
                                                       : WithSanitizerOptions(variable));
  }
  if (rank.size() == 1) rank.clear();
  Append(rank, program);

  Strings command = {"/usr/bin/env", preload};
  Append(command, launcher_.Command(ranks, rank));
  Append(env, launcher_.Env());
  if (gate != nullptr) env.push_back(fmt::format("{}=1", kLingerVariable));
  return std::make_unique<Launch>(scratch, command, env, std::move(gate));
}

std::string Target::ShellLine(int ranks, const std::string& program, const Setup& setup) const {
  Strings words = EnvOf(setup.route.empty() ? RouteOf(setup) : nullptr), rank = EnvOf(setup);
  if (library_.sanitizers().Any())
    Append(words, {"ASAN_OPTIONS=detect_leaks=0", "UBSAN_OPTIONS=print_stacktrace=1"});
  if (!words.empty()) words.insert(words.begin(), "env");
  if (!rank.empty()) rank.insert(rank.begin(), "env");
  rank.push_back(program);
  Append(words, launcher_.PlainCommand(ranks, rank));
  std::ranges::transform(words, words.begin(), ShellWord);
  return fmt::format("{}", fmt::join(words, " "));
}

int Target::Patience(const Setup& setup) const {
  const Route* const route = RouteOf(setup);
  // Of a fabric that we know nothing of, we expect what we do of verbs.
  constexpr int kPatienceWithUnknown = 4;
  return route != nullptr ? route->patience : options_.placement.MayLeaveMachine() ? kPatienceWithUnknown : 1;
}

}  // namespace mpifuzz
