#include "src/launch/rank_relay.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "src/case/errors.h"
#include "src/launch/process_state.h"
#include "src/launch/stacks.h"
#include "src/model/copy_text.h"

namespace mpifuzz {
namespace {

constexpr std::chrono::milliseconds kPulseInterval{20};
constexpr int kWaitMs = 4;
constexpr off_t kMostRelayedBytes = 1 << 20;

}  // namespace

RankRelay::RankRelay(const Channel& driver, pid_t process)
    : driver_(driver), process_(process), output_(memfd_create("output", MFD_CLOEXEC)) {
  const std::optional<Letter> welcome = driver_.Receive();
  if (!welcome) throw SetupError("mpifuzz has closed the connection");
  serves_ = !welcome->body.empty();
  if (!serves_) return;
  Unpacker carry(welcome->body);
  Prepare(*control_, kMaxRanks, carry.Next<int32_t>());
  control_->relayed = true;
  CopyText(PathOfOpenFile(output_), control_->output_path);
  if (!carry.Next<bool>()) return;
  CopyText(table_.Path(), control_->edge_table_path);
  // The driver's table gives the edges the numbers that they have in all other ranks.
  CarryModules(carry, *table_);
  table_is_known_ = table_->module_count > 0;
}

void RankRelay::Run() {
  if (!serves_) {
    while (!driver_.Readable(kPulseInterval.count()) && !IsDead(process_)) {
    }
    return;
  }
  if (!AwaitStart()) return;
  while (const std::optional<Letter> letter = driver_.Receive()) {
    // Any other was sent before the driver had our report.
    if (letter->kind != Letter::kCommand) continue;
    Unpacker carry(letter->body);
    CarryCommand(carry, *control_);
    state_->warning_count = 0;
    Assign(*state_, control_->command);
    sem_post(&state_->go);
    if (!Follow()) return;
    Report();
  }
}

bool RankRelay::AwaitStart() {
  while (!WaitBriefly(control_->done)) {
    if (driver_.Readable(0) || IsDead(process_)) return false;
  }
  const std::span states =
      std::span(control_->ranks).first(std::clamp(control_->world_size.load(), 1, kMaxRanks));
  state_ = &*std::ranges::max_element(states, {}, [](const RankState& state) { return state.pid.load(); });
  const auto rank = static_cast<int32_t>(state_ - states.data());
  const uint32_t edges = EdgeCountOf(*table_);
  reported_edges_.resize(edges);
  Measure();
  Packer carry;
  carry(rank);
  carry(control_->world_size);
  carry(vitals_);
  const bool gives_table = rank == 0 && !table_is_known_ && edges > 0;
  carry(gives_table);
  if (rank == 0) CarryLibrary(carry, *control_);
  if (gives_table) {
    carry.Items(table_->offsets, edges);
    CarryModules(carry, *table_);
  }
  driver_.Send({Letter::kReady, carry.bytes});
  return true;
}

// Returns once the rank has finished or died, or the driver wants to know where it is.
bool RankRelay::Follow() {
  bool awaits_others = false;
  for (Clock::time_point next_pulse = Clock::now() + kPulseInterval;;) {
    // The rank posts when it arrives, as well as when it is done.
    if (!awaits_others && WaitBriefly(control_->done)) {
      if (control_->arrivals == arrivals_) return true;
      awaits_others = true;
      driver_.Send({Letter::kArrived});
    }
    if (driver_.Readable(awaits_others ? kWaitMs : 0)) {
      const std::optional<Letter> letter = driver_.Receive();
      if (!letter) return false;
      if (letter->kind == Letter::kCollect) {
        if (Unpacker(letter->body).Next<bool>()) AskForStacks({state_, 1});
        return true;
      }
      control_->arrivals = arrivals_ += control_->world_size;
      awaits_others = false;
    }
    if (Clock::now() < next_pulse) continue;
    next_pulse = Clock::now() + kPulseInterval;
    vitals_.chance_s = meter_.Sample({&process_, 1}).count();
    Measure();
    if (vitals_.dead) return true;
    LimitOutput(output_);
    Packer carry;
    CarryPulse(carry, *state_, vitals_);
    driver_.Send({Letter::kPulse, carry.bytes});
  }
}

void RankRelay::Measure() {
  vitals_.resident_bytes = StateOfProcess(process_).value_or(ProcessState{}).resident_bytes;
  vitals_.dead = IsDead(process_);
}

void RankRelay::Report() {
  Measure();
  News news;
  news.output.resize(std::min(lseek(output_, 0, SEEK_END), kMostRelayedBytes));
  news.output.resize(std::max<ssize_t>(pread(output_, news.output.data(), news.output.size(), 0), 0));
  [[maybe_unused]] const int ignored = news.output.empty() ? 0 : ftruncate(output_, 0);
  if (std::memcmp(reported_edges_.data(), table_->reached.data(), reported_edges_.size()) != 0) {
    for (uint32_t edge = 0; edge < reported_edges_.size(); ++edge) {
      if (std::exchange(reported_edges_[edge], table_->reached[edge]) != table_->reached[edge])
        news.reached_edges.push_back(edge);
    }
  }
  Packer carry;
  carry(control_->harness_error);
  CarryReport(carry, *state_, vitals_, news);
  driver_.Send({Letter::kReport, carry.bytes});
}

}  // namespace mpifuzz
