// What one rank of a recorded program leaves in its file: a Tape that is mapped, and after it a journal of
// types and uses. Both survive any end of the process. One build writes and reads them.
#pragma once

#include <array>
#include <cstdint>

#include "src/case/fields.h"

namespace mpifuzz {

constexpr const char *kTapesVariable = "MPIFUZZ_TAPES", *kFamilyVariable = "MPIFUZZ_FAMILY";
// In that folder, beside the tapes: why a process has none.
constexpr const char* kProblemFile = "problem";

constexpr int kMostRecordedTypes = 20'000, kMostRecordedUses = 20'000;
constexpr int64_t kMostJournalBytes = 128 << 20;

enum class CallKind : uint8_t {
  kInit,
  kFinalize,
  kFreeComm,
  kConstruct,
  kF90,
  kCommit,
  kFreeType,
  kContents,
  kQuery,
  kPack,
  kOneSided,
  kFile,
  kView,
  // The rest are events.
  kMessage,
  kProbe,
  kCollective,
  kStart,
  kComplete,
  kFreeRequest,
  kCancel
};
constexpr auto NamesOf(CallKind /*tag*/) {
  return NameList("Init", "Finalize", "FreeComm", "Construct", "F90", "Commit", "FreeType", "Contents",
                  "Query", "Pack", "OneSided", "File", "View", "Message", "Probe", "Collective", "Start",
                  "Complete", "FreeRequest", "Cancel");
}

// Types are numbered as TypeIds are, or are one of these.
constexpr int32_t kNoType = -1, kUnknownType = -2, kLowerMarker = -3, kUpperMarker = -4;
// Peers are ranks of the world, or one of these. Tags can be kAny.
constexpr int32_t kNobody = -1, kAny = -2;

enum End : uint8_t { kRead, kWritten };

// A call at one place with its types. Counts of one order of magnitude are one use, which has the first.
struct Use {
  struct Data {
    int64_t count = 0;
    int32_t type = kNoType;
    bool bottom = false, uncommitted = false;

    bool operator==(const Data&) const = default;
  };

  // Of an access to a file.
  struct View {
    int32_t etype = kNoType, filetype = kNoType;
    int32_t number = 0;  // Among those that the process has set, which is how the ranks' views are paired.
    int64_t displacement = 0, offset = 0;
  };

  std::array<char, 40> call{};
  CallKind kind{};
  bool in_place = false;
  int8_t op = -1;  // An Operator, or -1 for another.
  int64_t number = 0;
  std::array<Data, 2> data{};  // By End.
  View view{};
  uint32_t offset = 0;  // Of the caller in its module.
  std::array<char, 256> module{};
};

struct Event {
  int32_t use = -1;
  int32_t members = 0;             // Of its communicator; of a completion, its requests.
  std::array<int64_t, 2> count{};  // Of a completion, the null and the inactive requests.
  std::array<int32_t, 2> peer{kNobody, kNobody}, tag{};  // Of a collective, the root is peer[kRead].
  uint32_t starts = 0;                                   // Of a persistent request, so far.
  bool in_flight = false, on_world = false, inter = false;
  bool freed = false, cancelled = false;  // While it was active.
};

struct Request {
  enum State : uint8_t { kVacant, kActive, kInactive };

  int64_t handle;
  uint64_t number;  // Of the event that last started it.
  Event event;
  State state;
  bool persistent;
};

struct Tape {
  static constexpr uint64_t kMagic = 0x7461706531;

  uint64_t magic;
  int32_t rank, ranks;
  bool threads, finalizing, finalized;
  std::array<char, 256> version, host;
  std::array<char, 16 << 10> settings;  // NAME=VALUE, each ended by a zero.
  int64_t calls, lost_types, lost_uses, lost_requests;
  std::array<char, 40> other_call;  // One that is in flight, and is no event.
  uint64_t events;                  // So far.
  std::array<Event, 1024> recent;
  std::array<Request, 1 << 14> requests;
};

// In the journal, before so many bytes: a Use, or the words of a type. Those are its constructor, whether
// that is large, the length and values of each parameter, and the children. The Use of its constructor
// follows.
struct JournalEntry {
  bool is_type;
  int64_t bytes;
};

}  // namespace mpifuzz
