// The socket through which the agents of one launch reach the driver. It admits only those that hold the
// launch's ticket, and closes once they are all in.
#pragma once

#include <mutex>
#include <thread>
#include <vector>

#include "src/launch/job.h"
#include "src/launch/ticket.h"
#include "src/wire/channel.h"

namespace mpifuzz {

class Gate {
 public:
  // Each agent is sent `welcome`. Throws SetupError.
  Gate(int agents, bool beyond_loopback, std::string welcome);
  ~Gate();
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  std::filesystem::path ticket_path() const { return folder_ / "ticket"; }

  // Those that have come in since the last call. An agent ends its rank when its channel closes.
  std::vector<Channel> TakeAdmitted();

 private:
  void Admit(int agents, const std::string& welcome);

  const std::filesystem::path folder_;
  const Job keeps_folder_{folder_, {}};
  Ticket ticket_{};
  int listener_ = -1;
  std::mutex mutex_;
  std::vector<Channel> admitted_;
  std::thread admitting_;
};

}  // namespace mpifuzz
