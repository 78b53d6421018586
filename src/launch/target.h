// A library together with the way that its ranks are started.
#pragma once

#include <memory>

#include "src/launch/gate.h"
#include "src/launch/launcher.h"
#include "src/launch/library.h"
#include "src/launch/library_facts.h"
#include "src/launch/memory.h"
#include "src/tune/tuning.h"

namespace mpifuzz {

struct TargetOptions {
  std::string library;
  Strings env{};        // NAME=VALUE, for the ranks alone. It overrides routes and settings.
  bool native = false;  // Leaves the choice of transport to the site.
  Placement placement{};
  Strings profiles{};                             // Files that come before the shipped ones.
  std::string io_folder{};                        // For the files of MPI-IO, in place of the scratch folder.
  int64_t memory_bytes = MemoryLimitBytes() / 2;  // What one rank may take for its case.
};

// By these profiles, and then the shipped ones. `library` must outlive it. Throws InputError.
Tuning TuningOf(const Library& library, const std::string& version, Strings files, const Strings& pinned);

// The job of a launcher. Ranks on other hosts end with the gate.
struct Launch : Job {
  Launch(const std::filesystem::path& scratch, const Strings& command, const Strings& env,
         std::unique_ptr<Gate> of_agents)
      : Job(scratch, command, env), gate(std::move(of_agents)) {}

  const std::unique_ptr<Gate> gate;  // Null unless the placement is relayed.
};

// Every Setup that is given to it must have come from its tuning. Thread-safe.
class Target {
 public:
  // Throws InputError and SetupError.
  explicit Target(TargetOptions options);

  const Library& library() const { return library_; }
  const Launcher& launcher() const { return launchers_.front(); }
  const Placement& placement() const { return launcher().placement(); }
  const Tuning& tuning() const { return tuning_; }
  std::string name() const { return FactsFrom(version_, {}).name; }
  // How it was built. Takes a while the first time.
  const std::string& build() const;
  bool native() const { return options_.native; }
  // Whether a case that names no route runs under the site's settings, and not over shared memory.
  bool leaves_choice() const { return options_.native || placement().MayLeaveMachine(); }

  // Starts `ranks` copies of a program. Their agents, if they have any, are sent `welcome`.
  std::unique_ptr<Launch> Start(int ranks, const Strings& program, const Setup& setup,
                                std::string welcome = "") const;

  // Two ranks that exchange messages, and then say MPIFUZZ_PROBE_END.
  std::unique_ptr<Launch> StartProbe(const Setup& setup, const Strings& env) const;

  // A launch as a line for a shell, without what only confines it.
  std::string ShellLine(int ranks, const std::string& program, const Setup& setup) const;

  // What the ranks get beyond the usual route.
  Strings EnvOf(const Setup& setup) const;

  // The way that messages take, in words.
  std::string DescribeNetwork(int ranks, const Setup& setup) const;

  // How many times longer than over shared memory a sound call may wait, as for a lost packet.
  int Patience(const Setup& setup) const;

 private:
  std::string ProblemOfLauncher() const;
  const Route* RouteOf(const Setup& setup) const;
  Strings EnvOf(const Route* route) const;
  Strings HarnessEnv(const Route* route) const;

  const TargetOptions options_;
  const Library library_;
  std::vector<Launcher> launchers_;  // The first is in use.
  const std::string version_;
  const Tuning tuning_;
  mutable std::once_flag describing_;
  mutable std::string build_;
};

}  // namespace mpifuzz
