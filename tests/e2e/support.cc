#include "tests/e2e/support.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace mpifuzz::e2e {
namespace {

// Taken before any test moves to its own folder.
const fs::path kStartFolder = fs::current_path();

fs::path NewFolderIn(const fs::path& parent) {
  std::string path = fs::absolute(parent) / "e2e.XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
  return path;
}

const fs::path& Root() {
  static const fs::path kRoot = NewFolderIn(testing::TempDir());
  return kRoot;
}

std::string Variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

Strings Split(const std::string& text, char separator) {
  std::istringstream in(text);
  Strings parts;
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

int Create(const fs::path& path) { return open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600); }

fs::path BuildFaultyLayer() {
  fs::path layer = Root() / "faulty_layer.so";
  const Result built = Compile(
      {"-std=c99", "-shared", "-fPIC", DataFile("FAULTY_LAYER"), DataFile("FAULTY_PROGRAMS"), "-o", layer});
  if (built.status != 0) throw std::runtime_error("cannot build the faulty layer:\n" + built.err);
  return layer;
}

}  // namespace

Strings operator+(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Strings Lines(const std::string& text) { return Split(text, '\n'); }

std::string ReadFile(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void WriteFile(const fs::path& path, const std::string& text) {
  fs::create_directories(fs::absolute(path).parent_path());
  std::ofstream(path, std::ios::binary) << text;
}

void WriteScript(const fs::path& path, const std::string& body) {
  WriteFile(path, "#!/bin/sh\n" + body);
  fs::permissions(path, fs::perms::owner_all);
}

std::map<std::string, std::string> FilesIn(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    files[entry.path().lexically_relative(folder)] = entry.is_regular_file() ? ReadFile(entry) : "";
  return files;
}

bool Eventually(const std::function<bool()>& condition, std::chrono::seconds patience) {
  const auto limit = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

testing::AssertionResult Exits(int status, const Result& result) {
  if (result.status == status) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the status is " << result.status << ", after this output:\n"
                                     << result.out << result.err;
}

Process::Process(Strings command, Strings env, int out) {
  const fs::path logs = NewFolderIn(Root());
  out_ = logs / "out";
  err_ = logs / "err";
  env = Strings{"XDG_CACHE_HOME=" + (Root() / "cache").string()} + env;
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  unsetenv("BUILD_WORKING_DIRECTORY");  // Set if the test itself is started by `bazel run`.
  for (std::string& setting : env) putenv(setting.data());
  dup2(out >= 0 ? out : Create(out_), STDOUT_FILENO);
  dup2(Create(err_), STDERR_FILENO);
  execvp(words[0], words.data());
  std::perror(words[0]);
  _exit(127);
}

Process::~Process() {
  Signal(SIGKILL);
  if (!status_) waitpid(pid_, nullptr, 0);
}

bool Process::Running() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_)
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return !status_;
}

void Process::Signal(int signal) {
  if (Running()) kill(pid_, signal);
}

Result Process::Wait() {
  EXPECT_TRUE(Eventually([this] { return !Running(); })) << "the process did not end";
  return {status_.value_or(-1), ReadFile(out_), ReadFile(err_)};
}

fs::path DataFile(const char* variable) {
  if (Variable(variable).empty()) throw std::runtime_error(std::string(variable) + " is not set");
  return kStartFolder / Variable(variable);
}

fs::path Wrapper() {
  const fs::path home = Variable("MPI_HOME");
  if (!home.empty()) return fs::is_directory(home) ? home / "bin/mpicc" : home;
  for (const fs::path folder : Split(Variable("PATH"), ':')) {
    if (fs::exists(folder / "mpicc")) return folder / "mpicc";
  }
  throw std::runtime_error("no mpicc on PATH: install MPI, or pass --repo_env=MPI_HOME=PREFIX");
}

// A packaged wrapper may name a compiler that is not installed.
Result Compile(const Strings& arguments) {
  return Execute(Strings{Wrapper()} + arguments, {"MPICH_CC=gcc", "OMPI_CC=gcc"});
}

Result CompileStrictly(const fs::path& source) {
  return Compile({"-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-c", source, "-o", "strict.o"});
}

Strings Mpifuzz(const Strings& arguments) { return Strings{DataFile("MPIFUZZ")} + arguments; }

Strings OnLibrary(const std::string& command, const Strings& arguments) {
  const std::string home = Variable("MPI_HOME");
  return Mpifuzz(home.empty() ? Strings{command} : Strings{command, "--mpi", home}) + arguments;
}

Result Execute(const Strings& command, const Strings& env) { return Process(command, env).Wait(); }

Strings Planting(const std::string& faults) {
  static const fs::path kLayer = BuildFaultyLayer();
  return {"--env", "LD_PRELOAD=" + kLayer.string(), "--env", "FAULT=" + faults};
}

Strings Only(const std::string& features) {
  const Strings wanted = Split(features, ',');
  Strings options = {"--only", features};
  for (const char* awkward :
       {"bottom",     "large-count", "lifetime",       "empty",   "negative", "overlap",    "interleave",
        "misaligned", "unpinned",    "mixed",          "exotic",  "deep",     "persistent", "buffered",
        "sendrecv",   "wildcard",    "probe",          "cancel",  "pending",  "in-place",   "comm",
        "topology",   "proc-null",   "null-arguments", "settings"}) {
    if (!std::ranges::contains(wanted, awkward)) options = options + Strings{"--skip", awkward};
  }
  return options;
}

std::vector<fs::path> FindingsIn(const fs::path& out) {
  std::error_code missing;
  std::vector<fs::path> folders(fs::directory_iterator(out / "findings", missing), {});
  std::ranges::sort(folders);
  return folders;
}

void EndToEnd::SetUp() { fs::current_path(NewFolderIn(Root())); }

}  // namespace mpifuzz::e2e
