#include "src/launch/job.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <map>
#include <thread>

#include "src/case/errors.h"
#include "src/launch/process_state.h"
#include "src/launch/resources.h"
#include "src/launch/scratch.h"
#include "src/launch/shared_file.h"
#include "src/launch/shell_words.h"
#include "src/model/unique_name.h"
#include "src/wire/confine_protocol.h"

namespace mpifuzz {
namespace {

Strings Environment(const Strings& overrides) {
  std::map<std::string, std::string> by_name;
  const auto set = [&](const std::string& setting) {
    by_name[setting.substr(0, setting.find('='))] = setting;
  };
  for (char** setting = environ; *setting != nullptr; ++setting) set(*setting);
  for (const std::string& setting : overrides) set(setting);
  Strings settings;
  for (const auto& [name, setting] : by_name) settings.push_back(setting);
  return settings;
}

}  // namespace

std::filesystem::path Job::NewScratch(const std::filesystem::path& parent) {
  return parent / (kScratchPrefix + UniqueName());
}

std::filesystem::path Job::FastFolder() {
  return access("/dev/shm", W_OK) == 0 ? "/dev/shm" : std::filesystem::temp_directory_path();
}

void Job::RequireRoomInFastFolder() {
  // Libraries take it in pieces of several megabytes.
  constexpr uintmax_t kLeastBytes = 24 << 20;
  std::error_code unknown;
  if (std::filesystem::space(FastFolder(), unknown).available < kLeastBytes)
    throw SetupError(fmt::format("{} is full, and the ranks need it", FastFolder().string()));
}

Strings Job::ScratchEnv(const std::filesystem::path& scratch) {
  return {"TMPDIR=" + scratch.string(), fmt::format("{}={}", kScratchVariable, scratch.string())};
}

Job::Job(const std::filesystem::path& scratch, const Strings& command, const Strings& env) {
  Strings arguments = {Resources() / "keeper", scratch};
  arguments.insert(arguments.end(), command.begin(), command.end());
  Strings overrides = ScratchEnv(scratch);
  overrides.insert(overrides.end(), env.begin(), env.end());
  Strings environment = Environment(overrides);

  std::array<int, 2> ends = {-1, -1};
  output_ = memfd_create("output", MFD_CLOEXEC);
  int error =
      output_ < 0 || fcntl(output_, F_SETFL, O_APPEND) != 0 || pipe2(ends.data(), O_CLOEXEC) != 0 ? errno : 0;
  if (error == 0) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_, STDERR_FILENO);
    error = posix_spawn(&keeper_, arguments[0].c_str(), &actions, nullptr, Pointers(arguments).data(),
                        Pointers(environment).data());
    posix_spawn_file_actions_destroy(&actions);
  }
  close(ends[0]);
  lifeline_ = ends[1];
  while (error == 0 && command.empty() && access(scratch.c_str(), F_OK) != 0 && !Status()) usleep(200);
  if (error == 0 && !status_) return;
  const std::string reason =
      status_ ? Output() : fmt::format("cannot run {}: {}", arguments[0], std::strerror(error));
  close(lifeline_);
  close(output_);
  throw SetupError(reason);
}

Job::~Job() {
  Stop();
  close(output_);
}

std::optional<int> Job::Status() {
  int status = 0;
  LimitOutput(output_);
  if (!status_ && waitpid(keeper_, &status, WNOHANG) != 0) status_ = ShellStatus(status);
  return status_;
}

bool Job::WasKilled() {
  // Hydra gives the signal's own number, or 255 for the loss of its proxy. It gives an abort's code too.
  constexpr std::array kStatuses = {SIGKILL, SIGTERM, 128 + SIGKILL, 128 + SIGTERM, 255};
  return std::ranges::contains(kStatuses, Status()) && !Output().contains("Abort(");
}

std::optional<int> Job::WaitFor(Seconds limit, const Deadline& deadline) {
  const Clock::time_point start = Clock::now();
  while (!Status() && Clock::now() - start < limit) {
    deadline.ThrowIfPassed();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return status_;
}

void Job::Stop() {
  if (lifeline_ >= 0) close(lifeline_);
  lifeline_ = -1;
  WaitFor(Seconds::max());
}

std::string Job::Output(size_t from, size_t most_bytes) const {
  const size_t bytes = std::max<size_t>(lseek(output_, 0, SEEK_END), from);
  std::string text(std::min(bytes - from, most_bytes), '\0');
  text.resize(std::max<ssize_t>(pread(output_, text.data(), text.size(), static_cast<off_t>(from)), 0));
  for (char& c : text) c = c == '\n' || c == '\t' || (c >= ' ' && c <= '~') ? c : '?';
  return text;
}

std::string Job::OutputPath() const { return PathOfOpenFile(output_); }

int64_t Job::AddOutput(const std::string& text) const {
  const ssize_t written = write(output_, text.data(), text.size());
  return lseek(output_, 0, SEEK_CUR) - std::max<ssize_t>(written, 0);
}

void Job::ClearOutput() const { [[maybe_unused]] const int ignored = ftruncate(output_, 0); }

Finished RunToEnd(const Strings& command, const Strings& env, const Deadline& deadline, size_t most_bytes) {
  for (bool may_retry = true;; may_retry = false) {
    Job job(Job::NewScratch(std::filesystem::temp_directory_path()), command, env);
    const std::optional<int> status = job.WaitFor(std::chrono::minutes(2), deadline);
    if (!may_retry || !job.WasKilled()) return {status, job.Output(0, most_bytes)};
  }
}

}  // namespace mpifuzz
