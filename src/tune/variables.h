// The control variables that a library reports through MPI_T.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace mpifuzz {

struct ControlVariable {
  int64_t value = 0;  // 0 if it is no number.
  std::vector<std::string> choices;
  std::string description;
};

// By the names that they have in the environment.
using ControlVariables = std::map<std::string, ControlVariable, std::less<>>;

// Reads what src/mpi/describe_library.c prints, and puts `prefix` before the names that lack it.
ControlVariables ReadControlVariables(const std::string& listing, const std::string& prefix);

}  // namespace mpifuzz
