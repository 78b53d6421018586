#include "src/launch/transports.h"

#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "src/case/errors.h"
#include "src/launch/slowness.h"
#include "src/mpi/binding.h"
#include "src/wire/system_counters.h"

namespace mpifuzz {
namespace {

constexpr size_t kMostOutputBytes = 4 << 20, kLongestLine = 400, kShownBytes = 1500;

Strings LinesOf(const std::string& text) {
  Strings lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line.substr(0, kLongestLine));
  return lines;
}

// Each rank says so on both of its streams.
bool HasEnded(const Strings& lines) {
  return std::ranges::count_if(lines, [](const auto& line) { return line.ends_with(MPIFUZZ_PROBE_END); }) >=
         4;
}

// False if the kernel does not count TCP's bytes.
bool ReadCounters(const Strings& lines, Proof& proof) {
  bool counts_tcp = true;
  for (const std::string& line : lines) {
    std::istringstream words(line);
    std::string label, moment;
    int64_t tcp_bytes = 0, packets = 0;
    if (!(words >> label >> moment >> tcp_bytes >> packets) || label != "counted") continue;
    const int sign = moment == "before" ? -1 : 1;
    proof.tcp_bytes += sign * tcp_bytes;
    proof.device_packets += sign * packets;
    counts_tcp &= tcp_bytes >= 0;
  }
  return counts_tcp;
}

// Without the time, the host and the process that a log puts first.
std::string Unstamped(std::string line) {
  while (line.starts_with('[') && line.contains(']'))
    line.erase(0, line.find_first_not_of(' ', line.find(']') + 1));
  return line;
}

std::string ProblemOf(const Route& route, const Strings& lines, Proof& proof) {
  for (const Expression& expected : route.report) {
    const auto said = std::ranges::find_if(lines, [&](const auto& line) { return expected.FoundIn(line); });
    if (said == lines.end())
      return fmt::format("the library chose another way, since it did not report /{}/", expected.text());
    proof.library_report.push_back(Unstamped(*said));
  }
  const bool counts_tcp = ReadCounters(lines, proof), took_tcp = proof.tcp_bytes >= proof.bytes / 2;
  const std::string_view transport = TransportOf(route.name);
  if (counts_tcp && took_tcp != (transport == "tcp"))
    return fmt::format("TCP carried {} bytes while a rank sent {}", proof.tcp_bytes, proof.bytes);
  if (transport == "ib" && proof.device_packets < proof.messages)
    return fmt::format("the devices sent {} packets for {} messages", proof.device_packets, proof.messages);
  return "";
}

Proof Probe(const Target& target, const Route& route, Seconds limit, const Deadline& deadline) {
  std::unique_ptr<Launch> job = target.StartProbe({.route = route.name}, route.report_env);
  bool may_retry = true;
  const Clock::time_point start = Clock::now();
  Proof proof{.route = route.name,
              .messages = mpifuzz_probe_messages,
              .bytes = int64_t{mpifuzz_probe_messages} * mpifuzz_probe_message_bytes};
  for (;;) {
    const bool died = job->WaitFor(Seconds(0.01 * MachineSlowness()), deadline).has_value();
    const std::string output = job->Output(0, kMostOutputBytes);
    if (const Strings lines = LinesOf(output); HasEnded(lines)) {
      proof.problem = ProblemOf(route, lines, proof);
      return proof;
    }
    if (died && job->WasKilled() && std::exchange(may_retry, false)) {
      job = target.StartProbe({.route = route.name}, route.report_env);
      continue;
    }
    if (!died && Clock::now() - start < limit * MachineSlowness()) continue;
    proof.problem = fmt::format("two ranks {} before they had exchanged their messages. They printed:\n{}",
                                died ? "ended" : "got stuck",
                                output.substr(output.size() - std::min(output.size(), kShownBytes)));
    return proof;
  }
}

}  // namespace

void RequireDevice(std::string_view asked, const Placement& placement) {
  if (TransportOf(asked) == "ib" && !placement.MayLeaveMachine() && VerbsDevices().empty()) {
    throw Refused(
        "this machine has no InfiniBand or RoCE device in /sys/class/infiniband; tools/softroce runs a "
        "command "
        "in a guest that has one");
  }
}

Proof Transports::Prove(const Route& route, Seconds limit, const Deadline& deadline) {
  const std::scoped_lock one_at_a_time(proving_);
  if (const auto known = std::ranges::find(proofs_, route.name, &Proof::route); known != proofs_.end())
    return *known;
  Proof proof = Probe(target_, route, limit, deadline);
  const std::scoped_lock lock(mutex_);
  return proofs_.emplace_back(std::move(proof));
}

std::string Transports::NameInSetup(const Route& route) const {
  return &route == target_.tuning().usual() && !target_.leaves_choice() ? "" : route.name;
}

std::string Transports::Choose(const std::string& asked) {
  RequireDevice(asked, target_.launcher().placement());
  const Tuning& tuning = target_.tuning();
  std::string reasons;
  for (const Route* route : tuning.Routes(asked)) {
    const Proof proof = Prove(*route);
    if (proof.problem.empty()) return NameInSetup(*route);
    reasons += fmt::format("\n{}: {}", route->name, proof.problem);
  }
  if (!reasons.empty()) throw Refused(fmt::format("the transport {} does not work here.{}", asked, reasons));
  Strings others;
  for (const char* transport : {"shm", "tcp", "ib"}) {
    for (const Route* route : tuning.Routes(transport)) others.push_back(route->name);
  }
  throw Refused(
      fmt::format("no way to {} is known for this library, which has: {}. --profile adds one, and "
                  "--transport native uses "
                  "the site's settings",
                  asked, fmt::join(others, ", ")));
}

Strings Transports::Adopt(Setup& setup) {
  Strings left_out;
  Setup adopted;
  if (!setup.route.empty() && target_.native()) left_out.push_back("the transport " + setup.route);
  if (!setup.route.empty() && !target_.native()) {
    // Another library has other ways to the same transport.
    const bool is_known = !target_.tuning().Routes(setup.route).empty();
    adopted.route = Choose(is_known ? setup.route : std::string(TransportOf(setup.route)));
  }
  for (const Setting& setting : setup.settings) {
    const std::optional<Setting> own = target_.native() ? std::nullopt : target_.tuning().Adopt(setting);
    own ? adopted.settings.push_back(*own) : left_out.push_back(setting.text);
  }
  setup = std::move(adopted);
  return left_out;
}

std::vector<Proof> Transports::proofs() const {
  const std::scoped_lock lock(mutex_);
  return proofs_;
}

}  // namespace mpifuzz
