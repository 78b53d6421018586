// The tapes of all ranks of a program, with one numbering of types and uses.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "src/model/node.h"
#include "src/tape/tape.h"

namespace mpifuzz {

struct RecordedType {
  Node node;       // Its children are numbered as in a tape.
  int maker = -1;  // The use of its constructor.
};

struct RecordedRank {
  int rank = 0;
  std::vector<Event>
      events;  // Oldest first. Those that started requests which are still active are among them.
  std::vector<Event> pending;  // Those alone.
  std::string other_call;
  bool finalizing = false, finalized = false;
  uint64_t all_events = 0;
};

struct Recording {
  std::string version;
  int ranks = 0;
  bool threads = false;
  std::set<std::string> hosts, settings;
  int64_t calls = 0, lost_types = 0, lost_uses = 0, lost_requests = 0;
  std::vector<RecordedType> types;
  std::vector<Use> uses;
  std::map<int, std::vector<Use>> file_uses;  // By rank, each with its own view.
  std::vector<RecordedRank> by_rank;          // Sorted. Of the last launch, if the command made several.
  int launches = 0;

  const RecordedType& TypeOf(int32_t number) const { return types[number - kLeafCount]; }
};

// A program may have overwritten its tape, so nothing in one is trusted.
Recording ReadRecording(const std::filesystem::path& folder);

// What cases could not express, each with how often.
using Omissions = std::map<std::string, int64_t>;

inline std::string_view NameOf(const Use& use) { return use.call.data(); }
// In lower case, and without MPI_ and _c.
std::string StemOf(const Use& use);

}  // namespace mpifuzz
