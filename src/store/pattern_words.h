// The words of a StoredPattern.
#pragma once

#include "src/steer/traits.h"
#include "src/store/finding.h"

namespace mpifuzz {

// A symptom is AREA-KIND, in the order of Area and Failure::Kind, or else one of the sanitizers' two.
constexpr auto kAreaWords = NameList("lifetime", "bounds", "disputed", "decode", "count", "status",
                                     "transfer", "process", "request", "comm", "finalize", "memory");
constexpr auto kFailureWords = NameList("wrong", "error", "crash", "hang");
constexpr auto kSanitizerWords = NameList("sanitizer", "sanitizer-warning");
// Among the needs of a failure that shows only in some of many runs.
constexpr std::string_view kSeldomWord = "seldom";

struct Needs {
  Traits traits;
  std::string route;
  std::vector<std::string> settings;  // NAME=VALUE, or NAME for any small size.
  bool seldom = false;
  std::string unknown_word;
};

Needs NeedsIn(const StoredPattern& pattern);

// Empty if all its words are known.
std::string ProblemIn(const StoredPattern& pattern);

}  // namespace mpifuzz
