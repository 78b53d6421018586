#include "src/launch/gate.h"

#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <poll.h>
#include <sys/random.h>
#include <unistd.h>

#include <cstring>
#include <deque>
#include <fstream>

#include "src/case/errors.h"
#include "src/launch/resources.h"

namespace mpifuzz {
namespace {

// Strangers who say nothing must not use up our files.
constexpr size_t kMaxWaiting = 400;

struct Caller {
  Channel channel;
  std::string said;
};

// The agents try them all, since a host may see only some of our networks.
void ListAddresses(sockaddr_in bound, Ticket& ticket) {
  ticket.addresses[0] = bound;
  ticket.addresses[0].sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  ifaddrs* first = nullptr;
  if (bound.sin_addr.s_addr != INADDR_ANY || getifaddrs(&first) != 0) return;
  size_t count = 1;
  for (const ifaddrs* one = first; one != nullptr && count < ticket.addresses.size(); one = one->ifa_next) {
    if (one->ifa_addr == nullptr || one->ifa_addr->sa_family != AF_INET ||
        (one->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP)
      continue;
    bound.sin_addr = reinterpret_cast<const sockaddr_in*>(one->ifa_addr)->sin_addr;
    ticket.addresses[count++] = bound;
  }
  freeifaddrs(first);
}

// False if the caller has hung up.
bool Hear(Caller& caller) {
  Secret more{};
  const ssize_t count =
      recv(caller.channel.socket(), more.data(), more.size() - caller.said.size(), MSG_DONTWAIT);
  if (count > 0) caller.said.append(more.data(), count);
  return count > 0 || (count < 0 && errno == EAGAIN);
}

}  // namespace

// In the cache, which the hosts share.
Gate::Gate(int agents, bool beyond_loopback, std::string welcome)
    : folder_(Job::NewScratch(Resources())),
      listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
  sockaddr_in address{.sin_family = AF_INET,
                      .sin_addr = {htonl(beyond_loopback ? INADDR_ANY : INADDR_LOOPBACK)}};
  socklen_t length = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  bool ready = bind(listener_, generic, length) == 0 && listen(listener_, SOMAXCONN) == 0 &&
               getsockname(listener_, generic, &length) == 0;
  for (Secret* secret : {&ticket_.greeting, &ticket_.password})
    ready = ready && getrandom(secret->data(), secret->size(), 0) == std::ssize(*secret);
  if (ready) {
    ListAddresses(address, ticket_);
    ready = std::ofstream(ticket_path())
                .write(reinterpret_cast<const char*>(&ticket_), sizeof ticket_)
                .flush()
                .good();
  }
  if (!ready) {
    const std::string reason = std::strerror(errno);
    close(listener_);
    throw SetupError("cannot open a socket for the hosts: " + reason);
  }
  admitting_ = std::thread([this, agents, welcome = std::move(welcome)] { Admit(agents, welcome); });
}

Gate::~Gate() {
  shutdown(listener_, SHUT_RDWR);
  admitting_.join();
  close(listener_);
}

void Gate::Admit(int agents, const std::string& welcome) {
  std::deque<Caller> waiting;
  while (agents > 0) {
    std::vector<pollfd> watched = {{listener_, POLLIN, 0}};
    for (const Caller& caller : waiting) watched.push_back({caller.channel.socket(), POLLIN, 0});
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    if ((watched[0].revents & POLLHUP) != 0) return;
    for (size_t i = waiting.size(); i-- > 0;) {
      Caller& caller = waiting[i];
      if (watched[i + 1].revents == 0 || (Hear(caller) && caller.said.size() < sizeof(Secret))) continue;
      if (std::ranges::equal(caller.said, ticket_.password) && agents-- > 0) {
        caller.channel.Send({Letter::kWelcome, welcome});
        const std::scoped_lock lock(mutex_);
        admitted_.push_back(std::move(caller.channel));
      }
      waiting.erase(waiting.begin() + static_cast<ptrdiff_t>(i));
    }
    if (agents <= 0) break;
    if (const int socket = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC); socket >= 0) {
      send(socket, ticket_.greeting.data(), ticket_.greeting.size(), MSG_NOSIGNAL);
      waiting.push_back({Channel(socket), ""});
    }
    if (waiting.size() > kMaxWaiting) waiting.pop_front();
  }
  shutdown(listener_, SHUT_RDWR);
}

std::vector<Channel> Gate::TakeAdmitted() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(admitted_, {});
}

}  // namespace mpifuzz
