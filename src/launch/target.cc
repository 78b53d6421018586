#include "src/launch/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "src/launch/confine_protocol.h"
#include "src/launch/resources.h"
#include "src/model/append.h"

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

std::string OneLine(const std::string& text) {
  std::string line;
  int lines = 0;
  for (const char c : text) {
    // Hydra names itself on its first line, and its version on the second.
    if (c == '\n' && (++lines == 2 || !line.ends_with(':'))) break;
    if (!std::isspace(static_cast<unsigned char>(c))) {
      line += c;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

}  // namespace

Target::Target(const std::string& library, Strings env, bool native)
    : library_(library), env_(std::move(env)), native_(native) {
  const std::string version = RunToEnd({library_.launcher(), "--version"}, SanitizerSettings()).output;
  const auto says = [&](const char* words) { return version.find(words) != std::string::npos; };
  kind_ = says("HYDRA") || says("Intel(R) MPI") ? LauncherKind::kHydra
          : says("Open MPI") || says("OpenRTE") ? LauncherKind::kOpenMpi
                                                : LauncherKind::kOther;
  launcher_version_ = OneLine(version);
}

// Shared memory and self only, so that nothing listens on a network. These replace the site's own settings.
Strings Target::TransportSettings() const {
  if (native_) return {};
  if (kind_ == LauncherKind::kOpenMpi) {
    return {"OMPI_MCA_pml=ob1", "OMPI_MCA_btl=^tcp,openib,uct,ofi,usnic,smcuda", "OMPI_MCA_osc=^ucx",
            "OMPI_MCA_coll=^ucc,hcoll"};
  }
  return {"UCX_TLS=self,sm", "FI_PROVIDER=tcp", "FI_TCP_IFACE=lo"};
}

std::unique_ptr<Job> Target::Launch(int ranks, const Strings& program) const {
  const std::filesystem::path scratch = Job::NewScratch(Job::FastFolder());
  const std::string confine = Resources() / "libconfine.so";
  const char* const preloaded = std::getenv("LD_PRELOAD");
  // Not through the job's environment: the keeper would then die with mpifuzz, before it has cleaned up.
  Strings command = {"/usr/bin/env",
                     fmt::format("LD_PRELOAD={} {}", preloaded != nullptr ? preloaded : "", confine),
                     library_.launcher()};
  Strings env = TransportSettings();
  Append(env, SanitizerSettings());
  // A library that is merely linked to PSM would catch every crash, and write a file about it.
  env.emplace_back("IPATH_NO_BACKTRACE=1");
  // These patch the allocator, which a sanitizer has replaced.
  if (library_.sanitizers().Any())
    Append(env, {"UCX_MEM_EVENTS=no", "FI_MR_CACHE_MONITOR=disabled", "OMPI_MCA_memory=^patcher"});
  // UCX's memory hooks, libfabric's shared receive buffers and hwloc's scan of devices take most of a start,
  // and serve only network cards.
  if (!native_)
    Append(env, {"UCX_MEM_EVENTS=no", "FI_OFI_RXM_USE_SRX=0", fmt::format("{}=1", kNoNetworkVariable),
                 "HWLOC_COMPONENTS=-pci,-linuxio,-linuxpci,-opencl,-cuda,-nvml,-rsmi,-levelzero,-gl"});
  // Whatever the launcher, since Open MPI's ranks make these files even when another's starts them.
  for (const char* btl : {"vader", "sm"})
    env.push_back(fmt::format("OMPI_MCA_btl_{}_backing_directory={}", btl, scratch.string()));
  if (kind_ == LauncherKind::kHydra) {
    Append(command, {"-launcher", "fork", "-hosts", "127.0.0.1", "-iface", "lo"});
  } else if (kind_ == LauncherKind::kOpenMpi) {
    Append(command, {"--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--host",
                     fmt::format("localhost:{}", ranks)});
    Append(env, {"OMPI_MCA_plm_rsh_agent=false", "OMPI_MCA_btl_tcp_if_include=lo",
                 "OMPI_MCA_mpi_yield_when_idle=1",
                 // Ranks die with the thread that forked them, so it must be one that stays.
                 "OMPI_MCA_odls_base_cutoff=1000000", "PRTE_MCA_odls_base_cutoff=1000000",
                 // Otherwise the launcher waits a second or two before it reports a crash.
                 "OMPI_MCA_odls_base_sigkill_timeout=0"});
  }
  Append(command, {"-n", std::to_string(ranks)});
  if (!env_.empty()) command.emplace_back("/usr/bin/env");
  for (const std::string& setting : env_)
    command.push_back(setting.starts_with("LD_PRELOAD=") ? fmt::format("{} {}", setting, confine)
                                                         : WithSanitizerOptions(setting));
  Append(command, program);
  return std::make_unique<Job>(scratch, command, env);
}

std::string Target::ShellLine(int ranks, const std::string& program) const {
  Strings words = TransportSettings();
  if (library_.sanitizers().Any())
    Append(words, {"ASAN_OPTIONS=detect_leaks=0", "UBSAN_OPTIONS=print_stacktrace=1"});
  Append(words, {library_.launcher().filename(), "-n", std::to_string(ranks)});
  if (!env_.empty()) words.emplace_back("env");
  Append(words, env_);
  words.push_back(program);
  std::ranges::transform(words, words.begin(), ShellWord);
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace mpifuzz
