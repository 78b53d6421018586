// The two ways in which a command gives up.
#pragma once

#include <stdexcept>

namespace mpifuzz {

// The user's input is at fault: exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Nothing could be tested: exit status 125.
struct SetupError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Ranks do not start under a route or settings, though they may under others.
struct Refused : SetupError {
  explicit Refused(const std::string& why, bool dispensable = true)
      : SetupError(why), dispensable(dispensable) {}

  bool dispensable;  // Otherwise they are ranks that any search needs.
};

}  // namespace mpifuzz
