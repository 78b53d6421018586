#include "src/launch/local_link.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "src/launch/process_state.h"
#include "src/launch/slowness.h"
#include "src/launch/stacks.h"
#include "src/launch/stall_meter.h"
#include "src/model/copy_text.h"

namespace mpifuzz {
namespace {

class LocalLink : public Link {
 public:
  LocalLink(const Target& target, const WorldKind& kind, const Coverage* coverage) : Link(kind.ranks) {
    Prepare(*control_, ranks_, MachineSlowness());
    control_->forked = kind.forked;
    for (RankState& state : states()) sem_init(&state.renew, 1, 0);
    if (coverage != nullptr) CopyText(coverage->Path(), control_->edge_table_path);
    Start(target, kind, control_.Path());
    CopyText(job_->OutputPath(), control_->output_path);
  }

  void End() override {
    // Each may leave files and stray state behind.
    constexpr int kMostWorkers = 500;
    const auto has_started = [](const RankState& state) { return state.pid != 0; };
    if (!control_->forked || !std::ranges::all_of(states(), has_started) || job_->Status() ||
        ++workers_ == kMostWorkers)
      return Link::End();
    for (const RankState& state : states()) kill(state.pid, SIGKILL);
    for (const RankState& state : states()) {
      while (!mpifuzz::IsDead(state.pid)) usleep(100);
    }
  }

  bool Renew() override {
    // A wild write can still reach this memory, and parts of it are written only once.
    if (job_ == nullptr || control_->world_size != ranks_) return false;
    Prepare(*control_, ranks_, MachineSlowness());
    for (RankState& state : states()) {
      Clear(state);
      sem_post(&state.renew);
    }
    return true;
  }

  void Post() override {
    for (RankState& state : states()) {
      Assign(state, control_->command);
      sem_post(&state.go);
    }
  }

  bool AwaitOne() override { return WaitBriefly(control_->done); }

  void Settle(bool with_stacks) override {
    if (with_stacks) AskForStacks(states());
  }

  bool IsDead(int rank) const override { return mpifuzz::IsDead(states()[rank].pid); }

  Seconds Stall() override {
    std::vector<pid_t> busy;
    for (const RankState& state : states()) {
      if (state.busy) busy.push_back(state.pid);
    }
    return meter_.Sample(busy);
  }

  void ResetStall() override { meter_.Reset(); }

  long ResidentBytes() const override {
    long most = 0;
    for (const RankState& state : states())
      most = std::max(most, StateOfProcess(state.pid).value_or(ProcessState{}).resident_bytes);
    return most;
  }

  void Confine(const cpu_set_t& cores) override {
    for (const RankState& state : states()) mpifuzz::Confine(state.pid, cores);
  }

 private:
  StallMeter meter_;
  int workers_ = 0;
};

}  // namespace

std::unique_ptr<Link> StartLocalRanks(const Target& target, const WorldKind& kind, const Coverage* coverage) {
  return std::make_unique<LocalLink>(target, kind, coverage);
}

}  // namespace mpifuzz
