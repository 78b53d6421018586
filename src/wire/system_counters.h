// What the system, not the library, has counted of the traffic.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mpifuzz {

// That this process has sent over its open TCP connections; -1 if the kernel does not say.
int64_t TcpBytesSent();

struct VerbsDevice {
  std::string name;
  int64_t packets_sent = 0;  // By all processes, on all its ports.
  bool is_soft_roce = false;
};

std::vector<VerbsDevice> VerbsDevices();

// The sum. Waits first, since the kernel keeps these counters for 10 ms.
int64_t VerbsPacketsSent();

}  // namespace mpifuzz
