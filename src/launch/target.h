// A library together with the settings that its ranks run under.
#pragma once

#include <memory>

#include "src/launch/library.h"

namespace mpifuzz {

class Target {
 public:
  // `env` holds NAME=VALUE settings for the ranks alone. `native` leaves the choice of transport to the site.
  Target(const std::string& library, Strings env = {}, bool native = false);

  const Library& library() const { return library_; }
  const Strings& env() const { return env_; }
  const std::string& launcher_version() const { return launcher_version_; }

  // Starts `ranks` copies of a program on this machine.
  std::unique_ptr<Job> Launch(int ranks, const Strings& program) const;

  // The same launch as a line for a shell, without what only confines it.
  std::string ShellLine(int ranks, const std::string& program) const;

 private:
  enum class LauncherKind : uint8_t { kHydra, kOpenMpi, kOther };

  Strings TransportSettings() const;

  Library library_;
  Strings env_;
  bool native_;
  LauncherKind kind_ = LauncherKind::kOther;
  std::string launcher_version_;
};

}  // namespace mpifuzz
