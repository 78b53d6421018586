// The program that starts ranks, and the hosts that it starts them on.
#pragma once

#include <filesystem>
#include <string>

#include "src/launch/job.h"

namespace mpifuzz {

struct Placement {
  Strings hosts;        // Ranks are dealt to them in turn. None means this machine.
  std::string command;  // A site's own launch line, with {ranks}, {hosts} and {program}.
  int nodes = 1;        // Of the Slurm allocation, in place of those two.

  // Whether the driver reaches the ranks through agents.
  bool IsRelayed() const { return !hosts.empty() || !command.empty(); }
  bool MayLeaveMachine() const;
  // Throws InputError.
  void Check() const;
};

class Launcher {
 public:
  // Needs a checked placement. Without a command, it is the one that belongs to `wrapper`. Throws SetupError.
  Launcher(const std::filesystem::path& wrapper, Placement placement);

  // The ways to start ranks as `placement` asks, best first. Only in an allocation are there several.
  static std::vector<Launcher> Candidates(const std::filesystem::path& wrapper, const Placement& placement);

  const std::filesystem::path& path() const { return path_; }
  const std::string& version() const { return version_; }
  const Placement& placement() const { return placement_; }

  Strings Command(int ranks, const Strings& program) const;
  Strings Env() const;
  // As a user would type it, without what only confines the launch.
  Strings PlainCommand(int ranks, const Strings& program) const;

 private:
  enum class Kind : uint8_t { kHydra, kOpenMpi, kOther };

  Strings HostOptions(int ranks) const;
  Strings FilledTemplate(int ranks, const Strings& program) const;

  Placement placement_;
  std::filesystem::path path_;
  Kind kind_ = Kind::kOther;
  std::string version_;
};

}  // namespace mpifuzz
