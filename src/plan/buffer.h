// The memory of a plan, and where its contents come from.
#pragma once

#include <optional>

#include "src/case/case.h"
#include "src/model/entries.h"

namespace mpifuzz {

// A new epoch begins whenever nothing is in flight, and may reuse the memory and the names of the last.
struct Scope {
  static constexpr int32_t kWholeCase = -1;
  int32_t epoch = 0;
  int16_t thread = 0;  // 0 is the main one.
};

// What a source holds before it is used.
struct Contents {
  int64_t salt = 0;
  SmallNumbers numbers{};
};

// Copies of a type, at an address inside a buffer's object.
struct Placed {
  int64_t offset = 0;
  TypeId type{};
  int64_t count = 0;
  std::optional<Stretch> part{};  // If not all of them. The entries must then need no values made for them.
};

// Says what some entries of a program's buffer hold.
struct Filling {
  enum Effect : uint8_t {
    kOwn,        // The buffer's own contents.
    kCopy,       // In the end, those of `from`, which is usually on another rank.
    kCombine,    // The result of the filling before, combined with those.
    kAnything,   // In the end, anything.
    kUnwritten,  // In the end, anything where no other filling puts something.
  };
  Effect effect;
  Placed at;
  Placed from{};
  Contents contents{};
  Operator op{};
};

struct Buffer {
  enum Role : uint8_t { kSource, kDestination, kPacked, kInPlace, kAttached, kFile };
  static constexpr int32_t kNone = -1;

  Role role;
  Scope scope;
  int64_t bytes = 0;   // Of the object. Not for kPacked and kAttached, whose size the library chooses.
  int64_t origin = 0;  // Where in the object the address given to MPI lies.
  Contents contents{};

  // A transfer's buffer holds one piece of a movement.
  int32_t movement = kNone;
  Piece piece{};
  int64_t stream_start = 0;  // How many bytes of the transfer come before this piece.

  // A program's buffer has fillings instead.
  int32_t first_filling = 0, fillings = 0;
  int32_t reuses = kNone;  // An earlier buffer, whose memory it takes.
  int64_t room = 0;        // The bytes of the largest buffer that takes this one's memory.

  // What checking it counts for.
  int64_t transfers = 0, payload_bytes = 0;

  bool HasData() const { return role == kSource || role == kInPlace || role == kFile; }
  bool SizedByLibrary() const { return role == kPacked || role == kAttached; }
};

// One transfer's data, from consecutive source buffers.
struct Movement {
  Carrier carrier;
  int32_t first_source, sources;
  int64_t bytes;
  int64_t external_start;  // Where external32 data begins in the packed buffer.
};

}  // namespace mpifuzz
