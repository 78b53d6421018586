#include "src/wire/channel.h"

#include <fcntl.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

constexpr uint32_t kMaxBodyBytes = 256 << 20;

struct Header {
  Letter::Kind kind;
  uint32_t bytes;
};

void SendAll(int socket, const char* bytes, size_t count, int flags) {
  while (count > 0) {
    const ssize_t sent = send(socket, bytes, count, flags | MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) return;
    bytes += sent;
    count -= sent;
  }
}

bool ReceiveAll(int socket, char* bytes, size_t count) {
  while (count > 0) {
    const ssize_t received = recv(socket, bytes, count, 0);
    if (received == 0 || (received < 0 && errno == ECONNRESET)) return false;
    if (received < 0 && errno == EINTR) continue;
    if (received < 0) throw SetupError(std::string("lost contact with a host: ") + std::strerror(errno));
    bytes += received;
    count -= received;
  }
  return true;
}

}  // namespace

Channel::Channel(int socket) : socket_(socket) {
  fcntl(socket_, F_SETFL, 0);
  // A host that loses power closes nothing, so each end gives the other up after about a minute of silence.
  constexpr std::array<std::array<int, 3>, 5> kOptions = {{{IPPROTO_TCP, TCP_NODELAY, 1},
                                                           {SOL_SOCKET, SO_KEEPALIVE, 1},
                                                           {IPPROTO_TCP, TCP_KEEPIDLE, 10},
                                                           {IPPROTO_TCP, TCP_KEEPINTVL, 10},
                                                           {IPPROTO_TCP, TCP_USER_TIMEOUT, 60'000}}};
  for (const auto& [level, name, value] : kOptions) setsockopt(socket_, level, name, &value, sizeof value);
}

Channel::~Channel() {
  if (socket_ >= 0) close(socket_);
}

void Channel::Send(const Letter& letter) const {
  const Header header{letter.kind, static_cast<uint32_t>(letter.body.size())};
  SendAll(socket_, reinterpret_cast<const char*>(&header), sizeof header, letter.body.empty() ? 0 : MSG_MORE);
  SendAll(socket_, letter.body.data(), letter.body.size(), 0);
}

std::optional<Letter> Channel::Receive() const {
  Header header{};
  if (!ReceiveAll(socket_, reinterpret_cast<char*>(&header), sizeof header) || header.bytes > kMaxBodyBytes)
    return std::nullopt;
  Letter letter{header.kind, std::string(header.bytes, '\0')};
  return ReceiveAll(socket_, letter.body.data(), header.bytes) ? std::optional(std::move(letter))
                                                               : std::nullopt;
}

bool Channel::Readable(int wait_ms) const {
  pollfd watched{socket_, POLLIN, 0};
  return poll(&watched, 1, wait_ms) > 0;
}

}  // namespace mpifuzz
