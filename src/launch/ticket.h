// How an agent finds the driver, and how each knows the other. It travels in a file that only this user can
// read, since others can see command lines.
#pragma once

#include <netinet/in.h>

#include <array>

namespace mpifuzz {

using Secret = std::array<char, 32>;

struct Ticket {
  // The driver speaks first, so that an agent gives nothing away to another machine with the same address.
  Secret greeting, password;
  std::array<sockaddr_in, 32> addresses;  // Zeros fill the rest.
};

// In the arguments of an agent's program, this stands for the path of the rank's Control.
constexpr const char* kControlArgument = "@control";

}  // namespace mpifuzz
