// What went wrong while a plan ran. Plain data: it travels from the ranks as it is.
#pragma once

#include <array>
#include <cstdint>

namespace mpifuzz {

// The bytes around the first wrong one. One that may be anything is expected to be as it is.
struct Excerpt {
  int64_t start = 0, bytes = 0;
  std::array<uint8_t, 96> actual{}, expected{};
};

struct Failure {
  enum Kind : uint8_t {
    kMismatch,  // A check failed.
    kError,     // A call returned an error.
    kCrash,     // A signal, or the library ended the process.
    kHang,
    kSanitizerStop,     // A report that ended the process, as ASan's do.
    kSanitizerWarning,  // One after which it went on, as UBSan's usually do, once for each place.
  };

  static constexpr bool IsReport(Kind kind) { return kind >= kSanitizerStop; }

  Kind kind = kMismatch;
  bool fatal = false;      // The ranks cannot go on.
  bool in_guard = false;   // The wrong byte is outside its buffer.
  bool in_call = true;     // False for a crash between calls, as after the heap was corrupted.
  bool asked_for = false;  // See SanitizerReport.
  bool killed = false;     // From outside, or at the limit of memory: the library may have had no part in it.
  int32_t rank = 0;
  int32_t op = 0;  // Its place in that rank's plan.
  int32_t step = 0;
  int32_t signal = 0;
  uint64_t site = 0;    // Equal for two faults at one instruction of the library; 0 if unknown.
  uint64_t family = 0;  // This and `site` are those of a SanitizerReport, if there is one.
  int64_t case_index = 0;
  int64_t got = 0;
  uint8_t wanted = 0;  // What a wrong byte should be.
  int64_t offset =
      0;  // Of the first wrong byte, from the start of its buffer; or of a warning in the output.
  int64_t iteration = 0;
  std::array<char, 160> error_text{};
  Excerpt excerpt{};
};

}  // namespace mpifuzz
