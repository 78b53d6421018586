#include "src/launch/local_link.h"

#include "src/launch/process_state.h"
#include "src/launch/slowness.h"
#include "src/launch/stacks.h"
#include "src/launch/stall_meter.h"

namespace mpifuzz {
namespace {

class LocalLink : public Link {
 public:
  LocalLink(const Target& target, const WorldKind& kind, const Coverage* coverage) : Link(kind.ranks) {
    Prepare(*control_, ranks_, MachineSlowness());
    if (coverage != nullptr) CopyText(coverage->Path(), control_->edge_table_path);
    Start(target, kind, control_.Path());
    CopyText(job_->OutputPath(), control_->output_path);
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
};

}  // namespace

std::unique_ptr<Link> StartLocalRanks(const Target& target, const WorldKind& kind, const Coverage* coverage) {
  return std::make_unique<LocalLink>(target, kind, coverage);
}

}  // namespace mpifuzz
