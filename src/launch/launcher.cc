#include "src/launch/launcher.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "src/case/errors.h"
#include "src/launch/compiler.h"
#include "src/launch/sanitizers.h"
#include "src/launch/slurm.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// The launcher beside the wrapper, with the same suffix. Links are followed, and the last hit counts, since
// Debian's alternatives can point mpicc and mpiexec at different libraries.
fs::path FindLauncher(fs::path wrapper) {
  fs::path found;
  for (int links = 0; links < 16; ++links) {
    const std::string name = wrapper.filename();
    const std::string suffix = name.starts_with("mpicc") ? name.substr(5) : "";
    for (const std::string stem : {"mpirun", "mpiexec"}) {
      const fs::path sibling = wrapper.parent_path() / (stem + suffix);
      if ((name.starts_with("mpicc") || found.empty()) && IsProgram(sibling)) found = sibling;
    }
    if (!fs::is_symlink(wrapper)) break;
    wrapper = (wrapper.parent_path() / fs::read_symlink(wrapper)).lexically_normal();
  }
  return found.empty() ? OnPath("mpiexec") : found;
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

// Quotes group words as in a shell, but nothing is expanded.
Strings WordsOfTemplate(const std::string& line) {
  Strings words;
  char quote = 0;
  bool in_word = false;
  for (const char c : line) {
    const bool separates = quote == 0 && std::isspace(static_cast<unsigned char>(c));
    if (!separates && !in_word) words.emplace_back();
    in_word = !separates;
    if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else if (!separates) {
      words.back() += c;
    }
  }
  if (quote != 0) throw InputError("--launcher: a quote is not closed");
  return words;
}

std::string FilledWord(const std::string& word, int ranks, const Strings& hosts) {
  try {
    return fmt::format(fmt::runtime(word), fmt::arg("ranks", ranks),
                       fmt::arg("hosts", fmt::format("{}", fmt::join(hosts, ","))));
  } catch (const fmt::format_error&) {
    throw InputError(fmt::format(
        "--launcher: {:?} may hold {{ranks}} and {{hosts}}, or be {{program}}; other braces are doubled",
        word));
  }
}

}  // namespace

bool Placement::MayLeaveMachine() const {
  const auto is_here = [](const std::string& host) { return host == "localhost" || host == "127.0.0.1"; };
  return hosts.empty() ? !command.empty() || nodes > 1 : !std::ranges::all_of(hosts, is_here);
}

void Placement::Check() const {
  for (const std::string& host : hosts) {
    const auto fits = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '.' || c == '_'; };
    if (host.empty() || host[0] == '-' || !std::ranges::all_of(host, fits))
      throw InputError(fmt::format("--hosts: {:?} is not a host name or an IPv4 address", host));
  }
  if (const std::optional<Allocation> allocation = Allocation::Current(); nodes > 1) {
    if (!allocation)
      throw InputError("--nodes needs a Slurm allocation; use mpifuzz submit or salloc, or else --hosts");
    if (nodes > allocation->nodes)
      throw InputError(fmt::format("--nodes {}: this allocation has {}", nodes, allocation->nodes));
  }
  if (command.empty()) return;
  const Strings words = WordsOfTemplate(command);
  for (const std::string& word : words) {
    if (word != "{program}") FilledWord(word, 1, hosts);
  }
  if (!command.contains("{ranks}"))
    throw InputError("--launcher needs {ranks}, as in 'srun -n {ranks} {program}'");
  if (command.contains("{hosts}") && hosts.empty())
    throw InputError("--launcher has {hosts}, so it needs --hosts");
  if (OnPath(words[0]).empty()) throw InputError(fmt::format("--launcher: {:?} is no program", words[0]));
}

Launcher::Launcher(const fs::path& wrapper, Placement placement) : placement_(std::move(placement)) {
  if (!placement_.command.empty()) {
    path_ = OnPath(WordsOfTemplate(placement_.command)[0]);
    version_ = placement_.command;
    return;
  }
  path_ = FindLauncher(wrapper);
  if (path_.empty()) {
    throw SetupError(fmt::format(
        "no mpiexec beside {} or on PATH{}", wrapper.string(),
        OnPath("srun").empty() ? "" : ". For srun, run mpifuzz inside an allocation, or use mpifuzz submit"));
  }
  const std::string version = RunToEnd({path_, "--version"}, SanitizerSettings()).output;
  const auto says = [&](const char* words) { return version.contains(words); };
  kind_ = says("HYDRA") || says("Intel(R) MPI") ? Kind::kHydra
          : says("Open MPI") || says("OpenRTE") ? Kind::kOpenMpi
                                                : Kind::kOther;
  version_ = OneLine(version);
  if (kind_ == Kind::kOther && placement_.MayLeaveMachine())
    throw InputError(fmt::format("mpifuzz does not know how to name hosts to {}; say how with --launcher",
                                 path_.string()));
}

std::vector<Launcher> Launcher::Candidates(const fs::path& wrapper, const Placement& placement) {
  const std::optional<Allocation> allocation = Allocation::Current();
  if (!allocation || placement.IsRelayed()) return {Launcher(wrapper, placement)};
  std::vector<Launcher> launchers;
  for (const std::string& line : Allocation::SrunLines(placement.nodes))
    launchers.emplace_back(wrapper, Placement{.command = line});
  if (!launchers.empty() && FindLauncher(wrapper).empty()) return launchers;
  // On this node the library's own starts sooner, and asks nothing of Slurm's controller.
  if (placement.nodes == 1 && allocation->cores) {
    launchers.emplace(launchers.begin(), wrapper, placement);
    return launchers;
  }
  Strings hosts = Allocation::Hosts();
  hosts.resize(std::min<size_t>(hosts.size(), placement.nodes));
  try {
    launchers.emplace_back(wrapper, Placement{.hosts = hosts});
  } catch (const InputError&) {
    if (launchers.empty()) throw;
  }
  return launchers;
}

Strings Launcher::FilledTemplate(int ranks, const Strings& program) const {
  const Strings words = WordsOfTemplate(placement_.command);
  Strings command;
  for (const std::string& word : words)
    command.append_range(word == "{program}" ? program : Strings{FilledWord(word, ranks, placement_.hosts)});
  if (!std::ranges::contains(words, "{program}")) command.append_range(program);
  return command;
}

// Neighbours in rank go to different hosts, so that even two ranks cross the network.
Strings Launcher::HostOptions(int ranks) const {
  const Strings& hosts = placement_.hosts;
  if (kind_ == Kind::kHydra) return {"-hosts", fmt::format("{}", fmt::join(hosts, ",")), "-ppn", "1"};
  const std::string slots = fmt::format(":{}", (ranks + hosts.size() - 1) / hosts.size());
  return {"--host", fmt::format("{}{}", fmt::join(hosts, slots + ","), slots), "--map-by", "node"};
}

Strings Launcher::PlainCommand(int ranks, const Strings& program) const {
  if (!placement_.command.empty()) return FilledTemplate(ranks, program);
  Strings command = {path_.filename()};
  if (placement_.MayLeaveMachine()) command.append_range(HostOptions(ranks));
  command.append_range(Strings{"-n", std::to_string(ranks)});
  command.append_range(program);
  return command;
}

Strings Launcher::Command(int ranks, const Strings& program) const {
  Strings command = PlainCommand(ranks, program), options;
  const bool here = !placement_.MayLeaveMachine();
  if (kind_ == Kind::kHydra && here) options = {"-launcher", "fork", "-hosts", "127.0.0.1", "-iface", "lo"};
  if (kind_ == Kind::kOpenMpi) options = {"--allow-run-as-root", "--bind-to", "none"};
  if (kind_ == Kind::kOpenMpi && here)
    options.append_range(Strings{"--oversubscribe", "--host", fmt::format("localhost:{}", ranks)});
  command[0] = path_;
  command.insert(command.begin() + 1, options.begin(), options.end());
  Strings hidden;
  for (char** setting = environ; here && placement_.command.empty() && *setting != nullptr; ++setting) {
    const std::string name(*setting, std::strcspn(*setting, "="));
    if (IsVariableOfOuterLaunch(name)) hidden.append_range(Strings{"-u", name});
  }
  if (hidden.empty()) return command;
  hidden.insert(hidden.begin(), "/usr/bin/env");
  hidden.append_range(command);
  return hidden;
}

Strings Launcher::Env() const {
  // Only Open MPI's reads these.
  Strings env = {// Ranks die with the thread that forked them, so it must be one that stays.
                 "OMPI_MCA_odls_base_cutoff=1000000", "PRTE_MCA_odls_base_cutoff=1000000",
                 // Otherwise the launcher waits a second or two before it reports a crash.
                 "OMPI_MCA_odls_base_sigkill_timeout=0", "OMPI_MCA_mpi_yield_when_idle=1"};
  if (!placement_.MayLeaveMachine())
    env.append_range(Strings{"OMPI_MCA_plm_rsh_agent=false", "OMPI_MCA_btl_tcp_if_include=lo"});
  // A library's launcher calls srun, whose step would otherwise wait for those of our other launches.
  if (placement_.MayLeaveMachine()) env.emplace_back("SLURM_OVERLAP=1");
  // Slurm would make the launch's own folder on every node, even where no agent then starts to remove it.
  if (path_.filename() == "srun") env.push_back("TMPDIR=" + fs::temp_directory_path().string());
  return env;
}

}  // namespace mpifuzz
