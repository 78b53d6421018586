#pragma once

#include <string>

#include "src/case/capabilities.h"

namespace mpifuzz {

struct LibraryFacts {
  std::string name;     // Such as "MPICH 4.0.2".
  std::string version;  // All that MPI_Get_library_version says.
  Capabilities capabilities;
};

LibraryFacts FactsFrom(std::string version, const Capabilities& capabilities);

}  // namespace mpifuzz
