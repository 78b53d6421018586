#include "src/instrument/recipe.h"

#include <fmt/format.h>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSanitizers = "-fsanitize=address,undefined";

// MPI asks for two things that C leaves undefined: arithmetic on MPI_BOTTOM, and data at any address.
std::string Instrumentation(const fs::path& tree, const Compiler& compiler) {
  return fmt::format(
      "{} -fno-sanitize=alignment,pointer-overflow,object-size -fno-omit-frame-pointer "
      "-ffile-prefix-map={}=. {}",
      kSanitizers, tree.string(),
      compiler.is_clang ? "-gline-tables-only -fno-sanitize=function -fsanitize=fuzzer-no-link "
                          "-fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth"
                        : "-g1");
}

// Newer compilers refuse what older releases still do.
std::string Tolerant(const Compiler& compiler) {
  return fmt::format(
      "CC={} -std=gnu17 -Wno-int-conversion -Wno-incompatible-pointer-types "
      "-Wno-implicit-function-declaration",
      compiler.path.string());
}

// Until it learnt to ask this, yaksa's generator made code for one level that does not compile.
int LeastNesting(const fs::path& yaksa) {
  std::ifstream generator(yaksa / "src/backend/gencomm.py");
  for (std::string line; std::getline(generator, line);) {
    if (line.contains("pup_max_nesting > 1")) return 1;
  }
  return 2;
}

Strings PrepareMpich(const fs::path& tree, const BuildOptions& options, std::vector<BuildStep>& steps) {
  const fs::path yaksa = tree / "modules/yaksa";
  // Releases before 3.4 have one engine, and no option for it.
  const bool has_engines = fs::exists(yaksa);
  const bool uses_yaksa = has_engines && options.datatype_engine != "dataloop";
  if (!has_engines && options.datatype_engine == "yaksa")
    throw InputError("--datatype-engine yaksa: this source has no modules/yaksa");
  if (!fs::exists(tree / "configure"))
    steps.push_back({"autogen", tree, {"./autogen.sh", "--without-fortran"}});
  if (uses_yaksa) {
    steps.push_back(
        {"generate kernels",
         yaksa,
         {"./autogen.sh", fmt::format("--pup-max-nesting={}",
                                      std::max(options.kernel_nesting.value_or(1), LeastNesting(yaksa)))}});
  }
  // In 4.2.1, ch4 does not link with dataloop.
  const std::string device = !options.device.empty() ? options.device
                             : uses_yaksa            ? "ch4:ofi"
                                                     : "ch3:nemesis";
  // The launcher is left alone.
  Strings arguments = {"MPICHLIB_CFLAGS=" + Instrumentation(tree, options.compiler),
                       fmt::format("MPICH_MPICC_CFLAGS={}", kSanitizers),
                       "--with-device=" + device,
                       "--enable-fast=O1",
                       "--disable-fortran",
                       "--disable-cxx"};
  if (has_engines)
    arguments.push_back(fmt::format("--with-datatype-engine={}", uses_yaksa ? "yaksa" : "dataloop"));
  if (device.starts_with("ch4")) arguments.emplace_back("--enable-ch4-netmod-inline=no");
  return arguments;
}

Strings PrepareOpenMpi(const fs::path& tree, const BuildOptions& options, std::vector<BuildStep>& steps) {
  if (!options.device.empty() || !options.datatype_engine.empty() || options.kernel_nesting)
    throw InputError("--device, --datatype-engine and --kernel-nesting are for MPICH, and this is Open MPI");
  if (!fs::exists(tree / "configure")) steps.push_back({"autogen", tree, {"./autogen.pl"}});
  // Before version 5, configure links an object of ours with the C++ compiler.
  const std::string cxx =
      options.compiler.path.string() + (options.compiler.is_clang ? " --driver-mode=g++" : " -lstdc++");
  return {fmt::format("CXX={} {}", cxx, kSanitizers),
          "CFLAGS=-O1 " + Instrumentation(tree, options.compiler),
          fmt::format("--with-wrapper-cflags={}", kSanitizers),
          fmt::format("--with-wrapper-ldflags={}", kSanitizers),
          "--disable-mpi-fortran",
          "--disable-oshmem",
          "--disable-sphinx"};
}

}  // namespace

std::vector<BuildStep> RecipeFor(const fs::path& tree, const BuildOptions& options) {
  const bool is_mpich = fs::exists(tree / "src/mpid");
  if (!is_mpich && !fs::exists(tree / "opal"))
    throw InputError("this is not the source of MPICH or Open MPI: it has neither src/mpid nor opal");
  std::vector<BuildStep> steps;
  if (fs::exists(tree / "config.status")) steps.push_back({"clean the copy", tree, {"make", "distclean"}});
  Strings configure = {"./configure", "--prefix=" + options.prefix.string(), Tolerant(options.compiler),
                       "--disable-static", "--disable-dependency-tracking"};
  configure.append_range(is_mpich ? PrepareMpich(tree, options, steps)
                                  : PrepareOpenMpi(tree, options, steps));
  configure.append_range(options.configure_arguments);
  steps.push_back({"configure", tree, configure});
  Strings make = {"make", fmt::format("-j{}", options.jobs)};
  // After a distribution's patches, make would ask for the very autotools that the release was made with.
  if (fs::exists(tree / ".pc"))
    make.append_range(Strings{"ACLOCAL=:", "AUTOCONF=:", "AUTOHEADER=:", "AUTOMAKE=:"});
  steps.push_back({"make", tree, make});
  make.emplace_back("install");
  steps.push_back({"install", tree, make});
  return steps;
}

}  // namespace mpifuzz
