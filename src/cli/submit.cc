#include <fmt/format.h>
#include <spawn.h>
#include <unistd.h>

#include "src/case/errors.h"
#include "src/cli/batch_script.h"
#include "src/cli/campaign_options.h"
#include "src/launch/compiler.h"
#include "src/launch/process_state.h"
#include "src/launch/shell_words.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// Not as a Job, since the workers inherit all of its environment and limits.
int RunPlainly(Strings command) {
  const std::vector<char*> words = Pointers(command);
  std::fflush(stdout);
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, words[0], nullptr, nullptr, words.data(), environ) != 0) return -1;
  waitpid(child, &status, 0);
  return ShellStatus(status);
}

}  // namespace

ExitStatus SubmitCommand(const Arguments& arguments) {
  // Bad input shows here, and not hours later in the logs.
  const CampaignOptions options = CampaignOptionsOf(arguments);
  Placement{arguments.hosts, arguments.launcher}.Check();
  if (arguments.nodes > 1 && TransportOf(arguments.transport) == "shm")
    throw InputError("--transport shm cannot join several hosts");
  for (const std::string& file : arguments.profiles) ReadProfile(file);
  // This also fills the cache once for all the workers.
  const Library library(arguments.Library());
  const std::string name = FactsFrom(library.Version(), {}).name;
  const fs::path root =
      fs::absolute(arguments.out.empty() ? OutDir::DefaultFor(name) : options.out).lexically_normal();
  OutDir::RequireLibrary(root, name);

  BatchJob job{.workers = arguments.workers,
               .nodes = arguments.nodes,
               .cores = arguments.jobs * std::max(arguments.ranks, 2),
               .time = options.time,
               .program = fs::read_symlink("/proc/self/exe"),
               .folder = fs::current_path(),
               .logs = OutDir::LogsAt(root),
               .options = {"--mpi=" + library.wrapper().string(), "--out=" + root.string(),
                           fmt::format("--seed={}", options.search.generator.seed)}};
  // A launch line of the site's own places the ranks itself.
  if (arguments.nodes > 1 && arguments.launcher.empty() && arguments.hosts.empty())
    job.options.push_back(fmt::format("--nodes={}", arguments.nodes));
  job.options.append_range(arguments.forwarded);
  const std::string script = BatchScript(job);
  Strings command = {"sbatch"};
  command.append_range(arguments.for_sbatch);
  if (arguments.dry_run) {
    fmt::print("{}", script);
    fmt::print(stderr, "This would be submitted by: {}\n", ShellLine(command));
    return kNothingFound;
  }

  if (OnPath("sbatch").empty()) throw SetupError("no sbatch on PATH; --dry-run prints the script");
  const OutDir out(root, name);
  fs::create_directories(job.logs);
  if (OutDir::LibraryAt(root).empty()) out.Save(Stats{.library = name});
  out.Write(out.batch_script(), script);
  command.push_back(out.batch_script());
  if (RunPlainly(command) != 0) throw SetupError("sbatch did not take " + out.batch_script().string());
  fmt::print("Follow it with: {}\n", ShellLine({"mpifuzz", "status", root}));
  return kNothingFound;
}

}  // namespace mpifuzz
