// The command line. This is the one file that includes CLI11, which is slow to compile.
#include <malloc.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <regex>

#include "src/case/errors.h"
#include "src/case/line.h"
#include "src/case/validate.h"
#include "src/cli/commands.h"
#include "src/generate/features.h"

namespace mpifuzz {
namespace {

std::string CheckSetting(const std::string& setting) {
  const std::string name = setting.substr(0, setting.find('='));
  return name != setting && std::regex_match(name, std::regex("[A-Za-z_][A-Za-z0-9_]*"))
             ? ""
             : "'" + setting + "' is not NAME=VALUE";
}

std::string CheckTransport(std::string& name) {
  name = Lowered(name);
  return name == "self" || name == "native" || IsRouteName(name)
             ? ""
             : "'" + name + "' is not self, shm, tcp, ib or native";
}

// CLI11 alone would read -1 as a huge number and 010 as eight.
std::string CheckDecimal(std::string& number) {
  if (number.empty() || number.find_first_not_of("0123456789") != std::string::npos)
    return "'" + number + "' is not a whole number of 0 or more";
  number.erase(0, std::min(number.find_first_not_of('0'), number.size() - 1));
  return number.size() < 20 || (number.size() == 20 && number <= std::to_string(UINT64_MAX))
             ? ""
             : number + " is too large";
}

void AddLibraryOptions(CLI::App& command, Arguments& a, bool several = false) {
  CLI::Option* mpi =
      command.add_option("--mpi", a.libraries, "Install prefix or compiler wrapper (default: mpicc on PATH)")
          ->type_name("LIB")
          ->allow_extra_args(false);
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
  fuzz.add_option("--cases", a.case_count, "Run this many cases, repeatably")
      ->type_name("N")
      ->transform(decimal)
      ->check(CLI::Range(int64_t{1}, int64_t{1} << 60).description(""))
      ->excludes(time);
  fuzz.add_option("--out", a.out, "Output folder (default: mpifuzz-out/LIBRARY)")->type_name("DIR");
  fuzz.add_option("--seed", a.seed, "Seed of the cases (default: random)")
      ->type_name("N")
      ->transform(decimal);
  fuzz.add_option("--ranks", a.ranks, "Ranks in every case (default: mostly 1 to 5, at times up to 128)")
      ->type_name("N")
      ->transform(decimal)
      ->check(CLI::Range(1, kMaxRanks).description(""));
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
  fuzz.add_option("--memory", a.memory,
                  "For the largest cases: 512M, 8G (default: a quarter of what there is, at most 5G)")
      ->type_name("BYTES");
  fuzz.add_option("--corpus", a.corpus, "Start with this folder's cases in place of the shipped ones")
      ->type_name("DIR");
  fuzz.add_option("--fail-on", a.fail_on,
                  "The weakest verdict that gives exit status 1 (default: unconfirmed)")
      ->transform(CLI::IsMember({"violation", "unconfirmed", "unspecified"}, CLI::ignore_case));
  fuzz.add_option("--engine", a.engine, "How cases are chosen (default: mix; with --cases, random)")
      ->transform(CLI::IsMember({"random", "libfuzzer", "afl", "mix"}, CLI::ignore_case));
  fuzz.add_option("--jobs", a.jobs, "Searches to run side by side (default: 1)")
      ->type_name("N")
      ->transform(decimal)
      ->check(CLI::Range(1, 1024).description(""));
}

void AddMergeOptions(CLI::App& merge, Arguments& a) {
  merge.add_option("cases", a.cases, "Output folders, other folders of cases, or case files")
      ->required()
      ->type_name("CASE_OR_DIR");
  merge.add_option("--out", a.out, "The output folder whose corpus gets the result")
      ->required()
      ->type_name("DIR");
  merge.add_option("--keep", a.keep, "At most so many cases, those that add most")
      ->type_name("N")
      ->transform(CLI::Validator(CheckDecimal, ""))
      ->check(CLI::Range(size_t{1}, size_t{1} << 40).description(""));
  AddLibraryOptions(merge, a);
}

void AddBuildOptions(CLI::App& build, BuildArguments& a) {
  const CLI::Validator decimal(CheckDecimal, "");
  build.add_option("source", a.source, "A tarball or a source tree (default: the distribution's MPICH)")
      ->type_name("SOURCE");
  build.add_option("--prefix", a.prefix, "Where to install it")->required()->type_name("DIR");
  build.add_option("--cc", a.compiler, "The C compiler (default: the newest clang)")->type_name("COMPILER");
  build.add_option("--jobs", a.jobs, "For make (default: one for each core)")
      ->type_name("N")
      ->transform(decimal)
      ->check(CLI::Range(1, 1024).description(""));
  build.add_option("--datatype-engine", a.datatype_engine, "MPICH's (default: yaksa)")
      ->transform(CLI::IsMember({"yaksa", "dataloop"}, CLI::ignore_case));
  build.add_option("--device", a.device, "MPICH's (default: ch4:ofi, or ch3:nemesis with dataloop)")
      ->transform(CLI::IsMember({"ch4:ofi", "ch4:ucx", "ch3:nemesis", "ch3:sock"}, CLI::ignore_case));
  build
      .add_option("--kernel-nesting", a.kernel_nesting,
                  "Levels that yaksa's kernels cover (default: the fewest)")
      ->type_name("N")
      ->transform(decimal)
      ->check(CLI::Range(1, 3).description(""));
  build
      .add_option("--configure", a.configure,
                  "An argument for configure, as in --configure=--with-ucx=/opt/ucx; may be repeated")
      ->type_name("ARG")
      ->allow_extra_args(false);
}

int Main(int argc, char** argv) {
  CLI::App app("Finds bugs in MPI libraries.", "mpifuzz");
  app.footer("Exit status: 0 nothing found, 1 findings, 2 bad input, 125 could not test.");
  app.require_subcommand(1);
  app.set_version_flag("--version", "mpifuzz 0.1.0");
  Arguments a;
  ExitStatus (*chosen)(const Arguments&) = nullptr;
  const auto add = [&](const char* name, const char* about, auto command) -> CLI::App& {
    return *app.add_subcommand(name, about)->callback([&chosen, command] { chosen = command; });
  };

  AddFuzzOptions(add("fuzz", "Search a library for bugs, and write each up with a C reproducer", FuzzCommand),
                 a);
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
  AddMergeOptions(add("merge", "Distill corpora to the few cases that reach as much", MergeCommand), a);
  AddBuildOptions(add("build-mpi", "Build MPICH or Open MPI with sanitizers and coverage", BuildMpiCommand),
                  a.build);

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
  return chosen(a);
}

}  // namespace
}  // namespace mpifuzz

int main(int argc, char** argv) {
  // An ignored SIGCHLD, inherited from the caller, would lose every exit status.
  std::signal(SIGCHLD, SIG_DFL);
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
