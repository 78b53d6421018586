// A child process under a keeper: neither it, its descendants nor its files outlive mpifuzz.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "src/launch/deadline.h"

namespace mpifuzz {

using Strings = std::vector<std::string>;

class Job {
 public:
  // `scratch` comes from NewScratch, and is the job's TMPDIR. `env` holds NAME=VALUE settings on top of ours.
  // With no command, the job only keeps the folder, which is there at once, until it is stopped. Throws
  // SetupError.
  Job(const std::filesystem::path& scratch, const Strings& command, const Strings& env = {});
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // The name of a private folder. Its keeper makes it, so that no kill can leave it behind.
  static std::filesystem::path NewScratch(const std::filesystem::path& parent);

  // For scratch that is in memory, where the machine has such a place.
  static std::filesystem::path FastFolder();
  // For a failure that a lack of shared memory would explain. Throws SetupError.
  static void RequireRoomInFastFolder();

  // What points a process to its scratch folder.
  static Strings ScratchEnv(const std::filesystem::path& scratch);

  // Nothing while it runs. 128 + N stands for signal N.
  std::optional<int> Status();
  std::optional<int> WaitFor(Seconds limit, const Deadline& deadline = Deadline::Never());
  void Stop();
  // Whether it has ended as launchers do when they or a rank get SIGKILL or SIGTERM.
  bool WasKilled();

  // What it has printed on both streams, with anything unprintable replaced.
  static constexpr size_t kSome = 16 << 10, kAll = SIZE_MAX;
  std::string Output(size_t from = 0, size_t most_bytes = kSome) const;
  // How a process of the same user opens that output, to append to it.
  std::string OutputPath() const;
  int64_t AddOutput(const std::string& text) const;  // Gives where it starts.
  void ClearOutput() const;

 private:
  pid_t keeper_ = -1;
  int lifeline_ = -1, output_ = -1;
  std::optional<int> status_;
};

struct Finished {
  std::optional<int> status;  // Nothing if it ran out of time.
  std::string output;
};

// One that is killed from outside gets another try.
Finished RunToEnd(const Strings& command, const Strings& env = {},
                  const Deadline& deadline = Deadline::Never(), size_t most_bytes = Job::kSome);

}  // namespace mpifuzz
