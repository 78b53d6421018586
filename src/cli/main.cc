// The command line. This is the one file that includes CLI11, which is slow to compile.
#include <malloc.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "src/case/errors.h"
#include "src/case/validate.h"
#include "src/cli/commands.h"
#include "src/cli/manual.h"
#include "src/cli/option_checks.h"
#include "src/generate/features.h"

namespace mpifuzz {
namespace {

constexpr const char* kVersion = "mpifuzz 0.1.0";

CLI::Option* AddCount(CLI::App& command, const std::string& name, auto& count, int64_t most,
                      const std::string& about) {
  return command.add_option(name, count, about)
      ->type_name("N")
      ->transform(CLI::Validator(CheckDecimal, ""))
      ->check(CLI::Range(int64_t{1}, most).description(""));
}

CLI::Option* AddMpiOption(CLI::App& command, Arguments& a) {
  return command
      .add_option("--mpi", a.libraries, "Install prefix or compiler wrapper (default: mpicc on PATH)")
      ->type_name("LIB")
      ->allow_extra_args(false);
}

void AddLibraryOptions(CLI::App& command, Arguments& a, bool several = false) {
  CLI::Option* mpi = AddMpiOption(command, a);
  if (!several) mpi->expected(1);
  command.add_option("--env", a.env, "A variable for the ranks alone; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->check(CheckSetting);
  command
      .add_option(
          "--transport", a.transport,
          "self, shm, tcp or ib, or one way to it as in ib:ucx; native leaves the site's settings alone")
      ->type_name("NAME")
      ->transform(CLI::Validator(CheckTransport, ""));
  command.add_option("--hosts", a.hosts, "Deal the ranks to these hosts in turn")
      ->type_name("HOST,..")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--launcher", a.launcher, "The site's launch line, such as 'srun -n {ranks} {program}'")
      ->type_name("TEMPLATE");
  CLI::Option* nodes = AddCount(command, "--nodes", a.nodes, kMaxRanks,
                                "Deal the ranks to so many nodes of a Slurm allocation");
  if (command.get_name() != "submit") nodes->excludes("--hosts")->excludes("--launcher");
  command.add_option("--io-dir", a.io_folder, "Put the files of MPI-IO in a folder of their own in this one")
      ->type_name("DIR");
  command.add_option("--profile", a.profiles, "More routes and settings; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void AddBaselineOption(CLI::App& command, Arguments& a) {
  command
      .add_option(
          "--baseline", a.baselines,
          "Findings that count as known: an output folder, a baseline.txt, or 'shipped'; may be repeated")
      ->type_name("FILE_OR_DIR")
      ->allow_extra_args(false);
}

void AddCompareOption(CLI::App& command, Arguments& a) {
  command.add_option("--compare", a.compared, "Also try each finding on this library; may be repeated")
      ->type_name("LIB")
      ->allow_extra_args(false);
}

void AddMemoryOption(CLI::App& command, Arguments& a) {
  command
      .add_option("--memory", a.memory,
                  "For the largest cases: 512M, 8G (default: a quarter of what there is, at most 5G a job)")
      ->type_name("BYTES");
}

void AddReplayOptions(CLI::App& replay, Arguments& a) {
  replay.add_option("cases", a.cases, "Case files, folders that hold them, or 'shipped' for the known bugs")
      ->required()
      ->type_name("CASE_OR_DIR");
  AddLibraryOptions(replay, a, true);
  AddBaselineOption(replay, a);
  replay.add_option("--junit", a.junit, "Also write the results as JUnit XML")->type_name("FILE");
  replay.add_flag("--update", a.update, "Store every result in its finding.json, in any folder of findings");
}

void AddFuzzOptions(CLI::App& fuzz, Arguments& a) {
  const CLI::Validator decimal(CheckDecimal, "");
  std::string features = "Features for --only and --skip:";
  size_t line_start = 0;
  for (const std::string_view name : FeatureNames()) {
    if (features.size() - line_start > 70) line_start = (features += "\n ").size();
    features.append(" ").append(name);
  }
  fuzz.footer(features);
  AddLibraryOptions(fuzz, a);
  AddBaselineOption(fuzz, a);
  AddCompareOption(fuzz, a);
  CLI::Option* time =
      fuzz.add_option("--time", a.time, "How long to search: 90s, 10m, 2h (default: 60s)")->type_name("TIME");
  AddCount(fuzz, "--cases", a.case_count, int64_t{1} << 60, "Run this many cases, repeatably")
      ->excludes(time);
  fuzz.add_option("--out", a.out, "Output folder (default: mpifuzz-out/LIBRARY)")->type_name("DIR");
  fuzz.add_option("--seed", a.seed, "Seed of the cases (default: random)")
      ->type_name("N")
      ->transform(decimal);
  AddCount(fuzz, "--ranks", a.ranks, kMaxRanks,
           "Ranks in every case (default: mostly 1 to 5, at times up to 128)");
  fuzz.add_option("--only", a.only, "Use only these features")
      ->type_name("F,..")
      ->delimiter(',')
      ->allow_extra_args(false);
  fuzz.add_option("--skip", a.skip, "Leave these features out")
      ->type_name("F,..")
      ->delimiter(',')
      ->allow_extra_args(false);
  fuzz.add_option("--payload", a.payload, "Mean bytes in a transfer: 40, 21k, 1M (default: varied)")
      ->type_name("BYTES");
  AddMemoryOption(fuzz, a);
  fuzz.add_option("--corpus", a.corpus, "Start with this folder's cases in place of the shipped ones")
      ->type_name("DIR");
  fuzz.add_option("--fail-on", a.fail_on,
                  "The weakest verdict that gives exit status 1 (default: unconfirmed)")
      ->transform(CLI::IsMember({"violation", "unconfirmed", "unspecified"}, CLI::ignore_case));
  fuzz.add_option("--engine", a.engine, "How cases are chosen (default: mix; with --cases, random)")
      ->transform(CLI::IsMember({"random", "libfuzzer", "afl", "mix"}, CLI::ignore_case));
  AddCount(fuzz, "--jobs", a.jobs, 1024,
           "Searches to run side by side (default: as many as the cores allow)");
}

void AddSubmitOptions(CLI::App& submit, Arguments& a) {
  AddFuzzOptions(submit, a);
  AddCount(submit, "--workers", a.workers, 100'000, "Tasks of the job array (default: 1)");
  submit.add_flag("--dry-run", a.dry_run, "Print the script in place of submitting it");
  submit.add_option("sbatch", a.for_sbatch, "After --, options for sbatch")->type_name("OPTION");
}

// What `submit` was given for the workers, less what it works out itself.
std::vector<std::string> OptionsForWorkers(const CLI::App& submit) {
  const std::set<std::string> own = {"--workers", "--dry-run", "--nodes", "--mpi",
                                     "--out",     "--seed",    "sbatch"};
  std::vector<std::string> words;
  for (const CLI::Option* option : submit.get_options()) {
    for (const std::string& value : option->results()) {
      if (!own.contains(option->get_name()) && !value.empty())
        words.push_back(option->get_name() + "=" + value);
    }
  }
  return words;
}

void AddAcceptOptions(CLI::App& accept, Arguments& a) {
  AddLibraryOptions(accept, a);
  AddBaselineOption(accept, a);
  AddMemoryOption(accept, a);
  AddCount(accept, "--cases", a.case_count, int64_t{1} << 60,
           "Generated cases, after the shipped ones (default: 20000)");
  accept.add_option("--out", a.out, "Output folder (default: mpifuzz-out/LIBRARY-acceptance)")
      ->type_name("DIR");
}

void AddMergeOptions(CLI::App& merge, Arguments& a) {
  merge.add_option("cases", a.cases, "Output folders, other folders of cases, or case files")
      ->required()
      ->type_name("CASE_OR_DIR");
  merge.add_option("--out", a.out, "The output folder that gets the result")->required()->type_name("DIR");
  AddCount(merge, "--keep", a.keep, int64_t{1} << 40, "At most so many cases, those that add most");
  AddLibraryOptions(merge, a);
}

void AddBuildOptions(CLI::App& build, BuildArguments& a) {
  build.add_option("source", a.source, "A tarball or a source tree (default: the distribution's MPICH)")
      ->type_name("SOURCE");
  build.add_option("--prefix", a.prefix, "Where to install it")->required()->type_name("DIR");
  build.add_option("--cc", a.compiler, "The C compiler (default: the newest clang)")->type_name("COMPILER");
  AddCount(build, "--jobs", a.jobs, 1024, "For make (default: one for each core)");
  build.add_option("--datatype-engine", a.datatype_engine, "MPICH's (default: yaksa)")
      ->transform(CLI::IsMember({"yaksa", "dataloop"}, CLI::ignore_case));
  build.add_option("--device", a.device, "MPICH's (default: ch4:ofi, or ch3:nemesis with dataloop)")
      ->transform(CLI::IsMember({"ch4:ofi", "ch4:ucx", "ch3:nemesis", "ch3:sock"}, CLI::ignore_case));
  AddCount(build, "--kernel-nesting", a.kernel_nesting, 3,
           "Levels that yaksa's kernels cover (default: the fewest)");
  build
      .add_option("--configure", a.configure,
                  "An argument for configure, as in --configure=--with-ucx=/opt/ucx; may be repeated")
      ->type_name("ARG")
      ->allow_extra_args(false);
}

std::vector<CommandHelp> HelpOf(const CLI::App& app) {
  std::vector<CommandHelp> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands.push_back({command->get_name(), command->get_description()});
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      // As in "TEXT:{a,b}".
      const std::string type = option->get_type_name();
      OptionHelp help{option->get_positional() ? "" : option->get_name(),
                      option->get_expected_min() == 0 ? "" : type.substr(0, type.find(':')),
                      option->get_description()};
      if (const size_t start = type.find('{') + 1; start != 0)
        help.choices = CLI::detail::split(type.substr(start, type.find('}') - start), ',');
      if (help.name == "--transport") help.choices = {"self", "shm", "tcp", "ib", "native"};
      if (help.value == "F,..") {
        for (const std::string_view feature : FeatureNames()) help.choices.emplace_back(feature);
      }
      commands.back().options.push_back(std::move(help));
    }
  }
  return commands;
}

int Main(int argc, char** argv) {
  CLI::App app("Finds bugs in MPI libraries.", "mpifuzz");
  app.footer("Exit status: 0 nothing found, 1 findings, 2 bad input, 125 could not test.");
  app.require_subcommand(1);
  app.set_version_flag("--version", kVersion);
  Arguments a;
  std::function<ExitStatus(const Arguments&)> chosen;
  const auto add = [&](const char* name, const char* about, auto command) -> CLI::App& {
    return *app.add_subcommand(name, about)->callback([&chosen, command] { chosen = command; });
  };

  CLI::App& fuzz =
      add("fuzz", "Search a library for bugs, and write each up with a C reproducer", FuzzCommand);
  AddFuzzOptions(fuzz, a);
  fuzz.add_option("--worker", a.worker, "Runs of one name in a folder share one --time")->type_name("NAME");
  CLI::App& record =
      add("record", "Run a program, and write its datatypes and last calls as cases", RecordCommand);
  record.add_option("--out", a.out, "A folder for the cases")->required()->type_name("DIR");
  AddMpiOption(record, a)->expected(1);
  record.add_option("command", a.command, "After --, what starts the program")->type_name("COMMAND");
  CLI::App& submit =
      add("submit", "Run fuzz as a Slurm job array, with one folder for all workers", SubmitCommand);
  AddSubmitOptions(submit, a);
  CLI::App& status =
      add("status", "Show the workers, speed, coverage and findings of a folder", StatusCommand);
  status.add_option("folder", a.out, "An output folder")->required()->type_name("DIR");
  status.add_flag("--json", a.json, "As JSON");
  AddAcceptOptions(
      add("accept", "Test a new build under the site's settings, and give a verdict", AcceptCommand), a);
  AddReplayOptions(add("replay", "Run cases on one library, or on several for a table", ReplayCommand), a);
  add("report", "Write report.html for an output folder", ReportCommand)
      .add_option("folder", a.out, "An output folder")
      ->required()
      ->type_name("DIR");
  CLI::App& minimize =
      add("minimize", "Print the smallest case that fails as the given one does", MinimizeCommand);
  minimize.add_option("case", a.cases, "A case file")->required()->expected(1)->type_name("CASE");
  minimize.add_option("--out", a.out, "Also confirm it, and save it as a finding in this folder")
      ->type_name("DIR");
  AddLibraryOptions(minimize, a);
  AddCompareOption(minimize, a);
  add("emit-c", "Print a case as a standalone C program", EmitCCommand)
      .add_option("case", a.cases, "A case file")
      ->required()
      ->expected(1)
      ->type_name("CASE");
  AddLibraryOptions(add("doctor", "Check that a library can be tested, and explain if not", DoctorCommand),
                    a);
  AddMergeOptions(
      add("merge", "Join campaigns, and distill corpora to the few cases that reach as much", MergeCommand),
      a);
  AddBuildOptions(add("build-mpi", "Build MPICH or Open MPI with sanitizers and coverage", BuildMpiCommand),
                  a.build);
  const auto print = [](const std::string& text) {
    return std::fputs(text.c_str(), stdout) < 0 ? kCouldNotTest : kNothingFound;
  };
  add("manual", "Print the man page", [&](auto&) { return print(ManPage(kVersion, HelpOf(app))); });
  std::string shell;
  add("completion", "Print the completion script for a shell",
      [&](auto&) { return print((shell == "bash" ? BashCompletion : ZshCompletion)(HelpOf(app))); })
      .add_option("shell", shell, "bash or zsh")
      ->required()
      ->transform(CLI::IsMember({"bash", "zsh"}, CLI::ignore_case));

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    const bool unknown_command = argc > 1 && argv[1][0] != '-' && app.get_subcommands().empty();
    if (unknown_command)
      throw InputError(std::string("'") + argv[1] + "' is not a command; see mpifuzz --help");
    return app.exit(error) == 0 ? kNothingFound : kBadInput;
  }
  // `bazel run` starts programs in a folder of its own.
  const char* const users_folder = std::getenv("BUILD_WORKING_DIRECTORY");
  if (users_folder != nullptr && chdir(users_folder) != 0)
    throw InputError(std::string("cannot enter ") + users_folder);
  unsetenv("BUILD_WORKING_DIRECTORY");
  a.forwarded = OptionsForWorkers(submit);
  return chosen(a);
}

}  // namespace
}  // namespace mpifuzz

int main(int argc, char** argv) {
  // An ignored SIGCHLD, inherited from the caller, would lose every exit status.
  std::signal(SIGCHLD, SIG_DFL);
  // A limit on the size of files is then an error like a full disk. A handler, since ranks would inherit
  // SIG_IGN.
  std::signal(SIGXFSZ, [](int /*signal*/) {});
  // With fast bins, every table of types that is made would first tidy all of them.
  mallopt(M_MXFAST, 0);
  try {
    return mpifuzz::Main(argc, argv);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "mpifuzz: %s\n", error.what());
    return dynamic_cast<const mpifuzz::InputError*>(&error) != nullptr ? mpifuzz::kBadInput
                                                                       : mpifuzz::kCouldNotTest;
  }
}
