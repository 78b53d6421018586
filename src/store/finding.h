#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mpifuzz {

enum class Verdict : uint8_t {
  kViolation,     // The standard is broken, and repro.c showed it in a fresh run.
  kUnconfirmed,   // Seen, but not shown again.
  kUnspecified,   // The standard leaves latitude.
  kHarnessError,  // mpifuzz is at fault.
};

constexpr const char* NameOf(Verdict verdict) {
  constexpr const char* kNames[] = {"violation", "unconfirmed", "unspecified", "harness-error"};
  return kNames[static_cast<int>(verdict)];
}

struct Finding {
  std::string id;
  Verdict verdict = Verdict::kUnconfirmed;
  std::string kind;  // Such as "wrong-data" or "crash".
  std::string title;
  std::string observed;  // Expected against actual, in a sentence.
  std::string rule;      // Of the standard, with its section.
  std::string remark;    // Why the verdict is not a violation, or what else a reader should know.
  std::string library;
  int ranks = 1;
  std::string transport;                           // Empty unless it needs one.
  std::vector<std::string> env;                    // NAME=VALUE.
  std::vector<std::vector<std::string>> patterns;  // Traits and settings; the first gives the ID.
  double first_seen_s = 0;
  int64_t hits = 1;

  std::string case_text, program;
  std::vector<std::string> variants;  // Other minimal cases that were taken for the same bug.
  std::string commands;               // That compile and run the program.
  std::string output;                 // Of the program, or else of the library when it failed.
  std::string stacks;  // Of a hang: each rank's call and stack. Or a sanitizer's report that `output` lacks.
};

}  // namespace mpifuzz
