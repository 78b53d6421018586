// What mpifuzz knows of the Slurm allocation that it runs in.
#pragma once

#include <optional>

#include "src/launch/job.h"

namespace mpifuzz {

struct Allocation {
  int nodes = 1;
  std::optional<int> cores;  // Of this machine. Nothing on a login node, where salloc starts its shell.

  // Nothing outside of one.
  static std::optional<Allocation> Current();

  // Throws SetupError.
  static Strings Hosts();

  // Launch lines for ranks dealt to so many nodes, one for each PMI that srun has. Which of them a library
  // understands shows only in the size of its world.
  static Strings SrunLines(int nodes);
};

// Whether it would tell a launcher or a rank of an allocation, or of an outer launch.
bool IsVariableOfOuterLaunch(std::string_view name);

}  // namespace mpifuzz
