// How MPICH and Open MPI are built with sanitizers and coverage.
#pragma once

#include <optional>

#include "src/instrument/build_step.h"
#include "src/launch/compiler.h"

namespace mpifuzz {

struct BuildOptions {
  Compiler compiler;
  std::filesystem::path prefix;
  int jobs = 1;
  // For MPICH alone; empty for the default.
  std::string device, datatype_engine;
  std::optional<int> kernel_nesting;
  Strings configure_arguments;  // Come last, and so win.
};

// Builds inside `tree`. Throws InputError if that is another project's source, or an option does not fit it.
std::vector<BuildStep> RecipeFor(const std::filesystem::path& tree, const BuildOptions& options);

}  // namespace mpifuzz
