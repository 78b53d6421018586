#include "src/launch/stacks.h"

#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "src/launch/process_state.h"

namespace mpifuzz {
namespace {

// A library's own threads may block the signal, and never answer.
constexpr std::chrono::milliseconds kMainThreadTime{1000}, kOtherThreadTime{20};

std::string TextIn(const RankState& state) {
  std::string text(state.stacks.data(), std::min(state.stacks_bytes.load(), state.stacks.size()));
  std::ranges::replace_if(text, [](char c) { return c != '\n' && (c < ' ' || c > '~'); }, '?');
  return text;
}

}  // namespace

// The threads of a rank write to one place, so they are asked in turn. The ranks answer side by side.
void AskForStacks(std::span<RankState> states) {
  std::vector<std::vector<pid_t>> threads;
  for (const RankState& state : states) {
    const bool is_waiting = state.arrived || !state.busy;
    threads.push_back(is_waiting       ? std::vector<pid_t>()
                      : state.threaded ? ThreadsOf(state.pid)
                                       : std::vector{state.pid.load()});
  }
  for (size_t turn = 0;; ++turn) {
    std::vector<std::pair<const RankState*, int>> asked;  // With the answers so far.
    for (size_t rank = 0; rank < states.size(); ++rank) {
      if (turn >= threads[rank].size()) continue;
      asked.emplace_back(&states[rank], states[rank].stacks_given);
      syscall(SYS_tgkill, states[rank].pid.load(), threads[rank][turn], SIGRTMIN + kStackSignalAfterRtMin);
    }
    if (asked.empty()) return;
    const auto until = std::chrono::steady_clock::now() + (turn == 0 ? kMainThreadTime : kOtherThreadTime);
    const auto silent = [](const auto& one) { return one.first->stacks_given == one.second; };
    while (std::ranges::any_of(asked, silent) && std::chrono::steady_clock::now() < until)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

std::string DescribeStacks(std::span<const RankState> states) {
  std::vector<std::pair<std::string, std::vector<size_t>>> answers;
  for (size_t rank = 0; rank < states.size(); ++rank) {
    const RankState& state = states[rank];
    std::string answer = TextIn(state);
    if (answer.empty()) answer = state.arrived || !state.busy ? "done with all steps\n" : "no answer\n";
    auto same = std::ranges::find(answers, answer, &decltype(answers)::value_type::first);
    if (same == answers.end()) same = answers.insert(same, {answer, {}});
    same->second.push_back(rank);
  }
  std::string text;
  for (const auto& [answer, ranks] : answers)
    text += fmt::format("rank{} {}: {}", ranks.size() > 1 ? "s" : "", fmt::join(ranks, ", "), answer);
  text.pop_back();
  return text;
}

std::string StackOfFault(std::span<const RankState> states) {
  const auto state = std::ranges::find_if(states, [](const RankState& one) { return one.stacks_bytes > 0; });
  return state == states.end() ? "" : TextIn(*state);
}

}  // namespace mpifuzz
