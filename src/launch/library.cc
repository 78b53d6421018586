#include "src/launch/library.h"

#include <fmt/format.h>
#include <unistd.h>

#include "src/case/errors.h"
#include "src/case/text_file.h"
#include "src/launch/compiler.h"
#include "src/launch/resources.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// The headers that a compiler takes for the rank program; none if it lacks mpi.h.
Strings HeadersOf(const fs::path& compiler) {
  const Finished listed =
      RunToEnd({compiler, "-M", "-I" + Resources().string(), Resources() / "src/mpi/probe_transport.c"});
  return listed.status == 0 ? WordsOf(listed.output) : Strings();
}

fs::path FindWrapper(const std::string& name) {
  if (name.empty()) {
    fs::path found = OnPath("mpicc");
    // On some sites the plain compiler is the wrapper.
    if (found.empty() && !HeadersOf("cc").empty()) found = OnPath("cc");
    if (found.empty())
      throw SetupError(
          "no mpicc on PATH: install MPI (on Debian, mpich and libmpich-dev), or name one with --mpi");
    return found;
  }
  const bool is_prefix = fs::is_directory(name);
  for (const fs::path& inside : {fs::path(name) / "bin/mpicc", fs::path(name) / "mpicc"}) {
    if (is_prefix && IsProgram(inside)) return fs::absolute(inside).lexically_normal();
  }
  const fs::path found = OnPath(name);
  if (!found.empty()) return found.lexically_normal();
  throw InputError(
      fmt::format(fmt::runtime(is_prefix ? "--mpi {}: this folder has no bin/mpicc"
                                         : "--mpi {}: no such install prefix or compiler wrapper"),
                  name));
}

std::string Stamp(const fs::path& file) {
  std::error_code error;
  return fmt::format("{} {} {}\n", fs::canonical(file, error).string(), fs::file_size(file, error),
                     fs::last_write_time(file, error).time_since_epoch().count());
}

// Empty if the wrapper's own compiler will do. A packaged one may name a compiler that is not installed.
fs::path SubstituteFor(const std::string& own, const Sanitizers& sanitizers, const fs::path& wrapper) {
  if (sanitizers.Any()) {
    const std::optional<Compiler> named = CompilerNamed(own);
    if (named && named->is_clang != sanitizers.of_gcc) return "";
    if (const std::optional<Compiler> other = FindCompiler(!sanitizers.of_gcc)) return other->path;
    throw SetupError(fmt::format("the library of {} is sanitized by {}, which is not on PATH",
                                 wrapper.string(), sanitizers.of_gcc ? "gcc" : "clang"));
  }
  if (!OnPath(own).empty()) return "";
  for (const fs::path& compiler : {OnPath("cc"), OnPath("gcc"), NewestOnPath("clang")}) {
    if (!compiler.empty()) return compiler;
  }
  throw SetupError(fmt::format("{} needs a C compiler, and there is none on PATH", wrapper.string()));
}

}  // namespace

Library::Library(const std::string& name) : wrapper_(FindWrapper(name)) {
  // Both families of wrappers print the command that they would run.
  const Finished asked = RunToEnd({wrapper_, "-show"}, SanitizerSettings());
  const std::string shown = asked.status == 0 ? asked.output : "";
  sanitizers_ = SanitizersOf(WordsOf(shown));
  ChooseCompiler(shown);
  BuildRankProgram(shown);
}

void Library::ChooseCompiler(const std::string& shown) {
  const Strings words = WordsOf(shown);
  const std::filesystem::path compiler = words.empty() ? "" : SubstituteFor(words[0], sanitizers_, wrapper_);
  for (const char* variable : {"MPICH_CC", "OMPI_CC", "I_MPI_CC"}) {
    if (!compiler.empty()) compiler_env_.push_back(fmt::format("{}={}", variable, compiler.string()));
  }
  // A wrapper can be a sanitized program itself.
  compiler_env_.append_range(SanitizerSettings());
  link_flags_ = sanitizers_.Flags();
  // An old-style run path comes before LD_LIBRARY_PATH, where another library of the same ABI may be.
  for (const std::string& word : words) {
    if (word.starts_with("-L/"))
      link_flags_.insert(link_flags_.end(), {"-Wl,-rpath," + word.substr(2), "-Wl,--disable-new-dtags"});
  }
}

void Library::BuildRankProgram(const std::string& shown) {
  std::string identity = wrapper_.string() + Stamp(wrapper_) + shown +
                         fmt::format("{} {}", fmt::join(compiler_env_, " "), fmt::join(link_flags_, " "));
  for (const std::string& word : WordsOf(shown)) {
    if (word.starts_with("-I/")) identity += Stamp(fs::path(word.substr(2)) / "mpi.h");
  }
  // A site's `cc` stays the same while modules change the library behind it.
  for (const std::string& header : shown.empty() ? HeadersOf(wrapper_) : Strings())
    identity += header.ends_with("/mpi.h") ? Stamp(header) : "";
  const fs::path& resources = Resources();
  rank_program_ = resources / fmt::format("rank-{:016x}", std::hash<std::string>()(identity));
  // It only passes calls on, and optimizing would double a wait that is long under an emulator.
  BuildOnce(rank_program_, {resources / "src/mpi/rank.c", resources / "src/mpi/bind_library.c",
                            resources / "src/mpi/describe_library.c", resources / "src/mpi/probe_transport.c",
                            resources / "libexecutor.so", "-O0", "-rdynamic"});
}

fs::path Library::RecordingLayer() const {
  // Named so that it is never taken for a caller of MPI.
  fs::path layer = Resources() / fmt::format("libmpifuzz-layer-for-{}.so", rank_program_.filename().string());
  BuildOnce(layer, {Resources() / "src/record/layer.c", Resources() / "libmpifuzz-recorder.so", "-O2",
                    "-shared", "-fPIC"});
  return layer;
}

void Library::BuildOnce(const fs::path& result, Strings arguments) const {
  if (IsProgram(result)) return;
  const fs::path scratch = Job::NewScratch(Resources()), built = scratch / "built";
  const Job keeps_scratch(scratch, {});
  arguments.append_range(Strings{"-std=gnu99", "-g", "-w", "-I" + Resources().string(), "-o", built, "-ldl"});
  const Finished compiled = Compile(arguments);
  if (compiled.status != 0 || !IsProgram(built)) {
    throw SetupError(
        fmt::format("{} cannot compile an MPI program; is it the wrapper of an MPI library, with its headers "
                    "installed?\n{}",
                    wrapper_.string(), compiled.output));
  }
  // One that another host has built meanwhile may be running there.
  if (!IsProgram(result)) fs::rename(built, result);
}

Strings Library::QuietEnv() const {
  Strings env = SanitizerSettings();
  // A library that is merely linked to PSM would catch every crash, and write a file about it.
  env.emplace_back("IPATH_NO_BACKTRACE=1");
  // These patch the allocator, which a sanitizer has replaced.
  if (sanitizers_.Any())
    env.append_range(Strings{"UCX_MEM_EVENTS=no", "FI_MR_CACHE_MONITOR=disabled", "FI_MR_CACHE_MAX_COUNT=0",
                             "OMPI_MCA_memory=^patcher"});
  return env;
}

std::string Library::Ask(const std::string& question) const {
  Strings env = QuietEnv();
  // UCX would spend 0.4 s on hooks that only messages need.
  env.emplace_back("UCX_MEM_EVENTS=no");
  return RunToEnd({rank_program_, question}, env, Deadline::Never(), Job::kAll).output;
}

std::string Library::Version() const {
  constexpr std::string_view kLabel = "version: ";
  const std::string answer = Ask("--version");
  const size_t label = answer.find(kLabel);
  return label == std::string::npos ? "" : answer.substr(label + kLabel.size());
}

Finished Library::Compile(const Strings& arguments, const Deadline& deadline) const {
  Strings command = {wrapper_};
  command.insert(command.end(), arguments.begin(), arguments.end());
  command.insert(command.end(), link_flags_.begin(), link_flags_.end());
  return RunToEnd(command, compiler_env_, deadline);
}

}  // namespace mpifuzz
