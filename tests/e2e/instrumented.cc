#include "tests/e2e/instrumented.h"

#include <stdexcept>

namespace mpifuzz::e2e {
namespace {

fs::path Launcher() {
  const std::string said = Lines(Execute(OnLibrary("doctor")).out).at(1);
  const size_t start = said.find('/');
  return said.substr(start, said.find(' ', start) - start);
}

fs::path BuildPrefix(const std::string& compiler, const std::string& sanitizers) {
  const fs::path prefix = fs::path(testing::TempDir()) / ("instrumented-by-" + compiler);
  fs::remove_all(prefix);
  fs::create_directories(prefix / "bin");
  const Result built = Execute({Wrapper(), "-shared", "-fPIC", "-g", "-O0", "-fsanitize=" + sanitizers,
                                DataFile("INSTRUMENTED_LAYER"), "-o", prefix / "liblayer.so"},
                               {"MPICH_CC=" + compiler, "OMPI_CC=" + compiler});
  if (built.status != 0) throw std::runtime_error("cannot build the instrumented layer: " + built.err);
  WriteScript(prefix / "bin/mpicc",
              "exec '" + Wrapper().string() + "' \"$@\" '-L" + prefix.string() + "' -llayer");
  WriteScript(prefix / "bin/mpiexec", "exec '" + Launcher().string() + "' \"$@\"");
  return prefix;
}

}  // namespace

Strings Instrumented(const std::string& faults, BuiltBy compiler) {
  static std::map<BuiltBy, fs::path> prefixes;
  if (!prefixes.contains(compiler)) {
    prefixes[compiler] = compiler == BuiltBy::kClang
                             ? BuildPrefix("clang-22", "address,undefined,fuzzer-no-link")
                             : BuildPrefix("gcc", "address,undefined");
  }
  return {"--mpi", prefixes[compiler], "--env", "FAULT=" + faults};
}

}  // namespace mpifuzz::e2e
