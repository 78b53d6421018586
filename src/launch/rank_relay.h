// The agent's half of a RemoteLink: plays the driver for one rank, and tells the real one what happens.
#pragma once

#include "src/launch/shared_file.h"
#include "src/launch/stall_meter.h"
#include "src/wire/channel.h"
#include "src/wire/relay.h"

namespace mpifuzz {

class RankRelay {
 public:
  // Waits for the driver's welcome. Throws SetupError.
  RankRelay(const Channel& driver, pid_t process);

  std::string ControlPath() const { return control_.Path(); }

  // Until the driver closes the channel.
  void Run();

 private:
  // These give false once the driver has gone.
  bool AwaitStart();
  bool Follow();

  void Report();
  void Measure();

  const Channel& driver_;
  const pid_t process_;
  Shared<Control> control_;
  Shared<EdgeTable> table_;
  const int output_;
  bool serves_ = false;  // The rank takes commands. A reproducer does not.
  bool table_is_known_ = false;
  RankState* state_ = nullptr;
  int64_t arrivals_ = 0;  // Of all ranks, up to the last release.
  std::vector<uint8_t> reported_edges_;
  StallMeter meter_;
  Vitals vitals_;
};

}  // namespace mpifuzz
