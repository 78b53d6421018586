// Whole messages over a connected socket.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace mpifuzz {

struct Letter {
  enum Kind : uint32_t {
    // From the driver.
    kWelcome,
    kCommand,
    kRelease,  // All ranks have arrived.
    kCollect,  // Asks for the report of a rank that will not finish.
    // From an agent.
    kReady,
    kPulse,
    kArrived,
    kReport,
  };

  Kind kind;
  std::string body{};
};

class Channel {
 public:
  Channel() = default;
  explicit Channel(int socket);  // Takes it over.
  Channel(Channel&& other) noexcept : socket_(std::exchange(other.socket_, -1)) {}
  Channel& operator=(Channel&& other) noexcept {
    std::swap(socket_, other.socket_);
    return *this;
  }
  ~Channel();

  // A broken connection shows at the next Receive.
  void Send(const Letter& letter) const;
  // Waits. Nothing once the peer has ended. Throws SetupError if its host has fallen silent.
  std::optional<Letter> Receive() const;
  bool Readable(int wait_ms) const;

  int socket() const { return socket_; }

 private:
  int socket_ = -1;
};

}  // namespace mpifuzz
