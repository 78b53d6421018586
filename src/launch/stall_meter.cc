#include "src/launch/stall_meter.h"

#include <algorithm>

#include "src/launch/process_state.h"

namespace mpifuzz {

namespace {

bool AllThreadsSleep(pid_t pid) {
  return std::ranges::all_of(ThreadsOf(pid), [](pid_t thread) {
    return StateOfProcess(thread).value_or(ProcessState{.state = 'S'}).state == 'S';
  });
}

}  // namespace

Seconds StallMeter::Sample(std::span<const pid_t> processes) {
  // A longer time between samples means that we were stopped ourselves, and know nothing of it.
  constexpr Seconds kLongestInterval{0.1};
  const Clock::time_point now = Clock::now();
  Seconds least = processes.empty() ? Seconds::zero() : Seconds::max(), all{};
  for (const pid_t pid : processes) {
    const std::optional<ProcessState> process = StateOfProcess(pid);
    if (!process) return Seconds::zero();
    Chance& chance = chances_.try_emplace(pid, Chance{Seconds::zero(), process->cpu, now}).first->second;
    const Seconds slept = process->state == 'S' && AllThreadsSleep(pid)
                              ? std::min<Seconds>(now - chance.last_sample, kLongestInterval)
                              : Seconds::zero();
    chance = {chance.total + std::max<Seconds>(slept, process->cpu - chance.last_cpu), process->cpu, now};
    least = std::min(least, chance.total);
    all += chance.total;
  }
  // One that keeps yielding gets little of a core that it shares with one that does not, and has no use for
  // more.
  constexpr int kMostImbalance = 10;
  return std::min(all / std::max<size_t>(processes.size(), 1), kMostImbalance * least);
}

}  // namespace mpifuzz
