#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/case/fields.h"
#include "src/store/picture.h"

namespace mpifuzz {

enum class Verdict : uint8_t {
  kViolation,     // The standard is broken, and repro.c showed it in a fresh run.
  kUnconfirmed,   // Seen, but not shown again.
  kUnspecified,   // The standard leaves latitude.
  kHarnessError,  // mpifuzz is at fault.
};
constexpr auto NamesOf(Verdict /*tag*/) {
  return NameList("violation", "unconfirmed", "unspecified", "harness-error");
}

// Of a case on a library.
enum class Result : uint8_t { kPasses, kFails, kUnspecified, kSkipped };
constexpr auto NamesOf(Result /*tag*/) { return NameList("passes", "fails", "unspecified", "skipped"); }
using Results = std::map<std::string, Result>;  // By library.

// Most harmful first.
constexpr auto kKindsByHarm = NameList("wrong-data", "memory-error", "crash", "hang", "error", "wrong-answer",
                                       "leak", "undefined-behavior");

// A Pattern, in words that are stable across versions and builds.
struct StoredPattern {
  std::string symptom;  // As an ID starts.
  std::string needs;    // Traits, a route and settings, separated by spaces.

  bool operator==(const StoredPattern&) const = default;
};

// What else tells a failure of a pattern from others. It holds for one build, and matches nothing on another.
struct Clue {
  StoredPattern pattern;
  uint64_t site = 0, family = 0;
  std::string gave_up{};  // An MPI function.
  int signal = 0;
  bool stateful = false;

  bool operator==(const Clue&) const = default;
};

// Of the runs of repro.c.
struct Rate {
  int runs = 0, failures = 0;

  bool IsFlaky() const { return failures > 0 && failures < runs; }
};

// What issue templates ask. It names no user, host or home folder.
struct Platform {
  std::string build, system, processor, network, launcher;
  std::vector<std::string> settings;  // Of MPI and its networks, that the ranks inherit.
};

struct Finding {
  std::string id;
  Verdict verdict = Verdict::kUnconfirmed;
  std::string kind;
  std::string title;
  std::string observed;  // Expected against actual.
  std::string rule;      // Of the standard, with its section. Empty if only a part of the finding was stored.
  std::string remark;    // Why the verdict is not a violation, or what else a reader should know.
  std::string library;
  int ranks = 1;
  std::vector<std::string> env;         // NAME=VALUE.
  std::vector<StoredPattern> patterns;  // The first gives the ID.
  std::vector<Clue> clues;
  double first_seen_s = 0, minimize_s = 0;
  int64_t hits = 1;
  Rate rate;
  Results libraries;
  std::string known;     // The shipped bug that it matches.
  std::string upstream;  // A link or "no report found", for a shipped bug and for what matches one.

  int step = -1, rank = -1;  // That failed, if known.
  std::string case_text, program;
  std::vector<std::string> variants;  // Other minimal cases that were taken for the same bug.
  std::string commands;               // That compile and run the program.
  std::string output;                 // Of the program, or else of the library when it failed.
  std::string stacks;                 // Of a crash or a hang. Or a sanitizer's report that `output` lacks.
  Platform platform;
  Picture wrong_bytes;

  // Whether its case can pass on a library that still has the bug.
  bool MayPass() const { return verdict == Verdict::kUnconfirmed || rate.IsFlaky(); }
};

constexpr size_t kMaxVariants = 8;

// Two records of one bug as one, with the case and the program of the better shown, or else of `first`.
Finding Joined(Finding first, Finding second);

size_t HarmRank(std::string_view kind);

// By harm, with what accuses no library last.
bool ListedBefore(const Finding& a, const Finding& b);

// Whether it can name a folder, and stand in a line of text.
bool IsFindingId(std::string_view id);

}  // namespace mpifuzz
