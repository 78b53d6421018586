#include "src/wire/system_counters.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> EntriesOf(const fs::path& folder) {
  std::error_code missing;
  std::vector<fs::path> entries(fs::directory_iterator(folder, missing), {});
  std::ranges::sort(entries);
  return entries;
}

int64_t CounterIn(const fs::path& file) {
  int64_t count = 0;
  std::ifstream(file) >> count;
  return count;
}

}  // namespace

int64_t TcpBytesSent() {
  int64_t bytes = 0;
  for (const fs::path& file : EntriesOf("/proc/self/fd")) {
    tcp_info info{};
    socklen_t length = sizeof info;
    if (getsockopt(std::stoi(file.filename()), IPPROTO_TCP, TCP_INFO, &info, &length) != 0) continue;
    if (length < offsetof(tcp_info, tcpi_bytes_received)) return -1;
    bytes += static_cast<int64_t>(info.tcpi_bytes_acked);
  }
  return bytes;
}

std::vector<VerbsDevice> VerbsDevices() {
  std::vector<VerbsDevice> devices;
  for (const fs::path& folder : EntriesOf("/sys/class/infiniband")) {
    std::string description;
    std::ifstream(folder / "node_desc") >> description;
    VerbsDevice& device = devices.emplace_back(VerbsDevice{folder.filename(), 0, description == "rxe"});
    // Adapters have the first of these, and Soft-RoCE the second.
    for (const fs::path& port : EntriesOf(folder / "ports")) {
      device.packets_sent +=
          std::max(CounterIn(port / "counters/port_xmit_packets"), CounterIn(port / "hw_counters/sent_pkts"));
    }
  }
  return devices;
}

int64_t VerbsPacketsSent() {
  if (VerbsDevices().empty()) return 0;
  std::this_thread::sleep_for(std::chrono::milliseconds(25));
  int64_t packets = 0;
  for (const VerbsDevice& device : VerbsDevices()) packets += device.packets_sent;
  return packets;
}

}  // namespace mpifuzz
