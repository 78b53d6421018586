#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mpifuzz {

// What two ranks showed when they exchanged messages by a route.
struct Proof {
  std::string route;
  std::string problem{};  // Empty if it holds.
  std::vector<std::string> library_report{};
  int64_t messages = 0, bytes = 0;            // That one rank sent.
  int64_t tcp_bytes = 0, device_packets = 0;  // That the system counted meanwhile.
};

}  // namespace mpifuzz
