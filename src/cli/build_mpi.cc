#include <fmt/format.h>

#include <algorithm>

#include "src/case/errors.h"
#include "src/cli/commands.h"
#include "src/cli/status_line.h"
#include "src/instrument/recipe.h"
#include "src/instrument/source_tree.h"
#include "src/launch/cores.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

Compiler ChosenCompiler(const std::string& name) {
  if (name.empty()) {
    if (const std::optional<Compiler> clang = FindCompiler(true)) return *clang;
    throw SetupError(
        "no clang on PATH: install it (on Debian, clang-22 and libclang-rt-22-dev), or use --cc gcc");
  }
  if (const std::optional<Compiler> compiler = CompilerNamed(name)) return *compiler;
  throw InputError(fmt::format("--cc {}: no such compiler", name));
}

fs::path MakePrefix(const std::string& name, const fs::path& source) {
  const fs::path prefix = fs::weakly_canonical(fs::absolute(name));
  if (prefix.string().find_first_of(" \t\n\"'`$&;|<>*?#:=\\()") != std::string::npos)
    throw InputError(
        fmt::format("--prefix {}: the libraries' makefiles take no spaces or shell characters in it", name));
  if (!source.empty() && std::ranges::mismatch(source, prefix).in1 == source.end())
    throw InputError(
        fmt::format("--prefix {}: it must lie outside the source, which is copied into it", name));
  std::error_code error;
  fs::create_directories(prefix, error);
  if (error) throw InputError(fmt::format("--prefix {}: {}", name, error.message()));
  return prefix;
}

}  // namespace

ExitStatus BuildMpiCommand(const Arguments& arguments) {
  const BuildArguments& a = arguments.build;
  if (!a.source.empty() && !fs::exists(a.source))
    throw InputError(fmt::format("{}: no such tarball or folder", a.source));
  const fs::path source = a.source.empty() ? "" : fs::canonical(a.source);
  const BuildOptions options{.compiler = ChosenCompiler(a.compiler),
                             .prefix = MakePrefix(a.prefix, source),
                             .jobs = a.jobs != 0 ? a.jobs : GrantedCores(),
                             .device = a.device,
                             .datatype_engine = a.datatype_engine,
                             .kernel_nesting = a.kernel_nesting,
                             .configure_arguments = a.configure};
  StatusLine status;
  const fs::path log_file = options.prefix / "build.log";
  BuildLog log(log_file, [&](const BuildProgress& progress) {
    const std::string elapsed = Clockface(progress.elapsed.count());
    if (progress.ended) return status.Print(fmt::format("{}: took {}", progress.step, elapsed));
    if (status.Due())
      status.Show(fmt::format("{}: {}, {} lines of log", progress.step, elapsed, progress.lines));
  });
  status.Print(
      fmt::format("Building with {}; the log is {}", options.compiler.path.string(), log_file.string()));

  // Beside the result, since it takes gigabytes and runs programs, which temporary folders may not allow.
  const fs::path work = Job::NewScratch(options.prefix);
  const Job keeps_work(work, {});
  const fs::path tree = CopySource(source, work, log);
  try {
    for (const BuildStep& step : RecipeFor(tree, options)) log.Run(step);
  } catch (const SetupError&) {
    std::error_code error;
    fs::copy_file(tree / "config.log", options.prefix / "config.log", fs::copy_options::overwrite_existing,
                  error);
    throw;
  }
  status.Print(fmt::format("Built with ASan, UBSan and {}. Next: mpifuzz fuzz --mpi {}",
                           options.compiler.is_clang ? "edge coverage" : "no coverage, which needs Clang",
                           options.prefix.string()));
  return kNothingFound;
}

}  // namespace mpifuzz
