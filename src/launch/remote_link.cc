#include "src/launch/remote_link.h"

#include <poll.h>

#include "src/launch/slowness.h"
#include "src/wire/relay.h"

namespace mpifuzz {
namespace {

constexpr std::chrono::milliseconds kWait{4};
constexpr std::chrono::seconds kSettleTime{5};

class RemoteLink : public Link {
 public:
  RemoteLink(const Target& target, const WorldKind& kind, const Coverage* coverage)
      : Link(kind.ranks), table_(coverage != nullptr ? &coverage->table() : nullptr) {
    Packer welcome;
    welcome(int32_t{MachineSlowness()});
    welcome(table_ != nullptr);
    if (table_ != nullptr) CarryModules(welcome, *table_);
    Start(target, kind, kControlArgument, welcome.bytes);
  }

  // With its ranks gone first, the launcher ends in order, and tidies the other hosts.
  void End() override {
    agents_.clear();
    Link::End();
  }

  void Post() override {
    Packer carry;
    CarryCommand(carry, *control_);
    const Letter letter{Letter::kCommand, std::move(carry.bytes)};
    for (Agent& agent : agents_) {
      Assign(states()[agent.rank], control_->command);
      agent.owes_report = !agent.vitals.dead;
      agent.channel.Send(letter);
    }
  }

  bool AwaitOne() override {
    for (const auto until = Clock::now() + kWait; finished_ == 0 && Clock::now() < until;) Listen();
    if (finished_ == 0) return false;
    --finished_;
    return true;
  }

  void Settle(bool with_stacks) override {
    Packer carry;
    carry(with_stacks);
    for (const Agent& agent : agents_) agent.channel.Send({Letter::kCollect, carry.bytes});
    const auto until = Clock::now() + kSettleTime;
    while (std::ranges::any_of(agents_, &Agent::owes_report) && Clock::now() < until) Listen();
  }

  bool IsDead(int rank) const override { return std::ranges::find(agents_, rank, &Agent::rank)->vitals.dead; }

  // An agent that is silent adds nothing, so a slow network is no hang.
  Seconds Stall() override {
    std::optional<double> least;
    for (const Agent& agent : agents_) {
      const double chance_s = agent.vitals.chance_s - agent.chance_at_reset_s.value_or(agent.vitals.chance_s);
      if (agent.owes_report) least = std::min(least.value_or(chance_s), chance_s);
    }
    return Seconds(least.value_or(0));
  }

  void ResetStall() override {
    for (Agent& agent : agents_) agent.chance_at_reset_s.reset();
  }

  long ResidentBytes() const override {
    long most = 0;
    for (const Agent& agent : agents_) most = std::max(most, agent.vitals.resident_bytes);
    return most;
  }

  void Confine(const cpu_set_t& /*cores*/) override {}

 private:
  struct Agent {
    Channel channel;
    int rank = 0;
    bool owes_report = false;
    Vitals vitals{};
    std::optional<double> chance_at_reset_s{};  // By the first pulse after it.
  };

  void Listen() {
    for (Channel& channel : job_->gate->TakeAdmitted()) agents_.push_back({std::move(channel)});
    std::vector<pollfd> watched;
    watched.reserve(agents_.size());
    for (const Agent& agent : agents_) watched.push_back({agent.channel.socket(), POLLIN, 0});
    poll(watched.data(), watched.size(), static_cast<int>(kWait.count()));
    for (size_t i = 0; i < agents_.size(); ++i) {
      if (watched[i].revents != 0) Hear(agents_[i]);
    }
  }

  void Hear(Agent& agent) {
    const std::optional<Letter> letter = agent.channel.Receive();
    if (!letter) {
      agent = {.channel = {}, .rank = agent.rank, .vitals = {.dead = true}};
      return;
    }
    Unpacker carry(letter->body);
    if (letter->kind == Letter::kReady) TakeReady(carry, agent);
    if (letter->kind == Letter::kReport) TakeReport(carry, agent);
    if (letter->kind == Letter::kPulse) {
      CarryPulse(carry, states()[agent.rank], agent.vitals);
      if (!agent.chance_at_reset_s) agent.chance_at_reset_s = agent.vitals.chance_s;
    }
    if (letter->kind == Letter::kArrived && ++control_->arrivals % ranks_ == 0) {
      for (const Agent& each : agents_) each.channel.Send({Letter::kRelease});
    }
  }

  void TakeReady(Unpacker& carry, Agent& agent) {
    const auto rank = carry.Next<int32_t>();
    // The session refuses a world of another size.
    agent.rank = std::clamp(rank, 0, ranks_ - 1);
    carry(control_->world_size);
    carry(agent.vitals);
    const bool gives_table = carry.Next<bool>();
    if (rank == 0) CarryLibrary(carry, *control_);
    if (gives_table && table_->module_count == 0) {
      uint32_t edges = 0;
      carry.Items(table_->offsets, edges);
      CarryModules(carry, *table_);
    }
    ++finished_;
  }

  void TakeReport(Unpacker& carry, Agent& agent) {
    RankState& state = states()[agent.rank];
    const auto harness_error = carry.Next<decltype(Control::harness_error)>();
    if (harness_error[0] != '\0') control_->harness_error = harness_error;
    News news;
    CarryReport(carry, state, agent.vitals, news);
    const int64_t start = news.output.empty() ? 0 : job_->AddOutput(news.output);
    for (Failure& warning : std::span(state.warnings).first(state.warning_count)) warning.offset += start;
    for (const uint32_t edge : news.reached_edges) table_->reached.at(edge) = 1;
    agent.owes_report = false;
    finished_ += state.busy ? 0 : 1;
  }

  EdgeTable* const table_;
  std::vector<Agent> agents_;
  int finished_ = 0;  // That AwaitOne has not given yet.
};

}  // namespace

std::unique_ptr<Link> StartRemoteRanks(const Target& target, const WorldKind& kind,
                                       const Coverage* coverage) {
  return std::make_unique<RemoteLink>(target, kind, coverage);
}

}  // namespace mpifuzz
