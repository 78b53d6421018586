#include "src/launch/stacks.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <sstream>
#include <thread>

#include "src/launch/process_state.h"
#include "src/launch/symbolizer.h"

namespace mpifuzz {
namespace {

// A library's own threads may block the signal, and never answer.
constexpr std::chrono::milliseconds kMainThreadTime{1000}, kOtherThreadTime{20};

std::string TextIn(const RankState& state) {
  std::string text(state.stacks.data(), std::min(state.stacks_bytes.load(), state.stacks.size()));
  std::ranges::replace_if(text, [](char c) { return c != '\n' && (c < ' ' || c > '~'); }, '?');
  return text;
}

// A line such as "  name (/lib/file.so+0x1f)".
struct StackLine {
  std::string text, file{};
  uint32_t offset = 0;
};

StackLine ParseStackLine(const std::string& text) {
  const size_t open = text.find(" (/"), plus = text.rfind("+0x");
  if (!text.starts_with("  ") || !text.ends_with(')') || plus == std::string::npos || open > plus) return {text};
  return {text.substr(0, open), text.substr(open + 2, plus - open - 2),
          static_cast<uint32_t>(std::strtoul(&text[plus + 1], nullptr, 16))};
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
      tgkill(states[rank].pid, threads[rank][turn], SIGRTMIN + kStackSignalAfterRtMin);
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

std::string WithFramesNamed(const std::string& stacks) {
  std::vector<StackLine> lines;
  std::map<std::string, std::vector<uint32_t>> unnamed;
  std::istringstream in(stacks);
  for (std::string text; std::getline(in, text);) {
    const StackLine& line = lines.emplace_back(ParseStackLine(text));
    // A return address can be just past the end of its function.
    if (line.text == "  ?") unnamed[line.file].push_back(line.offset - 1);
  }
  std::map<std::pair<std::string, uint32_t>, std::string> names;
  for (const auto& [file, offsets] : unnamed) {
    const std::vector<InlineChain> chains = Symbolize(file, offsets);
    for (size_t i = 0; i < chains.size(); ++i) names[{file, offsets[i] + 1}] = chains[i].back().function;
  }
  std::string text;
  for (const StackLine& line : lines) {
    const std::string& name = names[{line.file, line.offset}];
    text += name.empty() ? line.text : "  " + name;
    if (!line.file.empty())
      text += fmt::format(" ({}+{:#x})", std::filesystem::path(line.file).filename().string(), line.offset);
    text += '\n';
  }
  return text;
}

}  // namespace mpifuzz
