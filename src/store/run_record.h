// One run of `fuzz` in a campaign's folder. Only that run writes its record, so all totals are sums of them.
#pragma once

#include "src/store/stats.h"

namespace mpifuzz {

struct RunRecord {
  std::string name;  // Of its file: the worker's, a dot and something unique.
  std::string host;
  std::string machine;  // Equal where process numbers mean the same.
  int pid = 0;
  double started_at = 0, saved_at = 0, next_save_at = 0;  // Seconds since 1970.
  bool ended = false;
  double cases_per_s = 0, transfers_per_s = 0;  // Lately.
  std::map<std::string, int64_t> hits;          // By finding.
  Stats stats;

  std::string Worker() const { return name.substr(0, name.rfind('.')); }
};

// kLost was killed, or has been silent for too long.
enum class RunState : uint8_t { kAlive, kEnded, kLost };
constexpr auto NamesOf(RunState /*tag*/) { return NameList("alive", "ended", "lost"); }

RunState StateOf(const RunRecord& run);

// For this process, from now.
RunRecord NewRunRecord(const std::string& worker);

double SecondsSince1970();

// Letters, digits, - and _.
bool IsWorkerName(std::string_view name);

}  // namespace mpifuzz
