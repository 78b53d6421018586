#pragma once

#include <cstdlib>

#include "src/launch/target.h"

namespace mpifuzz {

// The library of --repo_env=MPI_HOME=PREFIX, or else of mpicc on PATH.
inline const Target& MpiUnderTest() {
  const char* const home = std::getenv("MPI_HOME");
  static const Target kTarget({.library = home != nullptr ? home : ""});
  return kTarget;
}

}  // namespace mpifuzz
