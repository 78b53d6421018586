#include "src/cli/recording_notes.h"

#include <fmt/format.h>

#include "src/cli/display.h"
#include "src/launch/library_facts.h"
#include "src/launch/symbolizer.h"
#include "src/recording/mistakes.h"

namespace mpifuzz {
namespace {

constexpr size_t kMostLines = 40;

// In the program's source if it has debugging information, and else as addr2line takes it.
std::string SiteOf(const Use& use) {
  static std::map<std::pair<std::string, uint32_t>, std::string> known;
  const std::filesystem::path module = use.module.data();
  std::string& site = known[{module, use.offset}];
  if (!site.empty() || module.empty()) return site.empty() ? "an unknown place" : site;
  const std::vector<InlineChain> chains = Symbolize(module, {&use.offset, 1});
  const SourcePlace place = chains.empty() ? SourcePlace() : chains[0][0];
  site = place.line > 0
             ? fmt::format("{}:{}", std::filesystem::path(place.file).filename().string(), place.line)
             : fmt::format("{}+{:#x}", module.filename().string(), use.offset);
  return site += place.function.empty() ? "" : " in " + place.function;
}

std::string Section(std::string_view title, Strings lines) {
  if (lines.empty()) return "";
  if (const size_t count = lines.size(); count > kMostLines) {
    lines.resize(kMostLines);
    lines.push_back(fmt::format("and {} more", count - kMostLines));
  }
  return fmt::format("\n{}\n  {}\n", title, fmt::join(lines, "\n  "));
}

Strings MistakeLines(const Recording& recording) {
  std::set<std::tuple<std::string, uint32_t, std::string>> seen;
  Strings lines;
  for (const auto& [use, rule] : MistakesIn(recording)) {
    if (seen.emplace(use->module.data(), use->offset, rule).second)
      lines.push_back(
          lines.size() < kMostLines ? fmt::format("{} at {}: {}", NameOf(*use), SiteOf(*use), rule) : "");
  }
  return lines;
}

Strings Unchecked(const Recording& recording, const Case& last_calls) {
  Strings lines = {
      "the program's data, buffers and timing: every case has its own, so a buffer that is too small, freed "
      "or reused "
      "does not show. MUST checks programs for that.",
      "calls before the last 1024 of each rank, except for their types and counts",
      "communicators, for which a duplicate of the world stands; and the displacements of collectives",
      "which requests each wait took: a step completes all that are pending"};
  if (recording.threads) lines.emplace_back("threads: the calls of a rank are made by one");
  if (recording.launches > 1) lines.emplace_back("the last calls of all launches but the last");
  if (recording.hosts.size() > 1)
    lines.push_back(fmt::format("the network between its {} hosts, unless replay is given --nodes or --hosts",
                                recording.hosts.size()));
  std::set<std::string_view> names;
  for (const std::string& variable : recording.settings) {
    if (!std::ranges::contains(last_calls.setup.settings, variable, &Setting::text))
      names.insert(NameOfVariable(variable));
  }
  if (!names.empty())
    lines.push_back(fmt::format("these variables, unless replay is given --transport native and --env: {}",
                                fmt::join(names, " ")));
  return lines;
}

}  // namespace

Strings CallsInFlight(const Recording& recording) {
  Strings lines;
  for (const RecordedRank& rank : recording.by_rank) {
    const std::string pending =
        rank.pending.empty() ? "" : ", with " + Counted(rank.pending.size(), "pending request");
    if (!rank.other_call.empty())
      lines.push_back(fmt::format("rank {}: {}{}", rank.rank, rank.other_call, pending));
    for (const Event& event : rank.events) {
      const Use& use = recording.uses[event.use];
      if (event.in_flight)
        lines.push_back(fmt::format("rank {}: {} at {}{}", rank.rank, NameOf(use), SiteOf(use), pending));
    }
  }
  return lines;
}

std::string RecordingNotes(const Recording& recording, size_t type_cases, const Case& last_calls,
                           Omissions omissions) {
  omissions["a type beyond the limit of a rank"] += recording.lost_types;
  omissions["a call beyond the limit of a rank's distinct uses"] += recording.lost_uses;
  omissions["a request beyond the limit of those pending"] += recording.lost_requests;
  Strings omitted;
  for (const auto& [what, count] : omissions) {
    if (count > 0) omitted.push_back(fmt::format("{} x {}", count, what));
  }
  Strings checked = {
      fmt::format("types/: {}, with the size and bounds of each type, and every byte in its calls",
                  Counted(type_cases, "case"))};
  if (!last_calls.steps.empty())
    checked.push_back(fmt::format("last-calls.case: {} on {}, with every byte and status",
                                  Counted(last_calls.steps.size(), "step"),
                                  Counted(last_calls.ranks, "rank")));
  checked.push_back(last_calls.setup.route.empty() ? "over shared memory, unless --transport says otherwise"
                                                   : "over " + last_calls.setup.route);
  for (const Setting& setting : last_calls.setup.settings) checked.push_back("under " + setting.text);
  std::string text = fmt::format("Recorded {} with {} on {} of {}.\n", Counted(recording.calls, "call"),
                                 Counted(recording.types.size(), "derived type"),
                                 Counted(recording.ranks, "rank"), FactsFrom(recording.version, {}).name) +
                     Section("The program breaks these rules, for which the library is not to blame:",
                             MistakeLines(recording)) +
                     Section("In flight when it ended:", CallsInFlight(recording)) +
                     Section("A replay checks:", checked) +
                     Section("It does not check:", Unchecked(recording, last_calls)) +
                     Section("The cases could not express:", omitted);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' && c != '\n'; }, '?');
  return text;
}

}  // namespace mpifuzz
