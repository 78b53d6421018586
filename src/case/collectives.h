// What kind of call each collective is.
#pragma once

#include <algorithm>

#include "src/case/groups.h"

namespace mpifuzz {

// How many blocks one side of a collective has, and how the call is told where they are.
enum class Blocks : uint8_t {
  kOne,
  kEven,    // One for each peer, in a row.
  kVaried,  // With an array of counts, and one of displacements.
  kTyped,   // With an array of types too.
};

struct GatheringInfo {
  Blocks sent = Blocks::kOne, received = Blocks::kOne;
  bool root_sends = false, root_receives = false;  // Only the root does.
  bool neighbors = false, reduces = false;

  bool Rooted() const { return root_sends || root_receives; }
  bool Varies() const { return sent >= Blocks::kVaried || received >= Blocks::kVaried; }
};

constexpr GatheringInfo InfoOf(Gathering verb) {
  using enum Gathering;
  using enum Blocks;
  switch (verb) {
    case kBarrier:
      return {};
    case kBcast:
      return {.root_sends = true};
    case kGather:
      return {.received = kEven, .root_receives = true};
    case kGatherv:
      return {.received = kVaried, .root_receives = true};
    case kScatter:
      return {.sent = kEven, .root_sends = true};
    case kScatterv:
      return {.sent = kVaried, .root_sends = true};
    case kAllgather:
      return {.received = kEven};
    case kAllgatherv:
      return {.received = kVaried};
    case kAlltoall:
      return {kEven, kEven};
    case kAlltoallv:
      return {kVaried, kVaried};
    case kAlltoallw:
      return {kTyped, kTyped};
    case kNeighborAllgather:
      return {.received = kEven, .neighbors = true};
    case kNeighborAllgatherv:
      return {.received = kVaried, .neighbors = true};
    case kNeighborAlltoall:
      return {.sent = kEven, .received = kEven, .neighbors = true};
    case kNeighborAlltoallv:
      return {.sent = kVaried, .received = kVaried, .neighbors = true};
    case kNeighborAlltoallw:
      return {.sent = kTyped, .received = kTyped, .neighbors = true};
    case kReduce:
      return {.root_receives = true, .reduces = true};
    case kReduceScatterBlock:
      return {.sent = kEven, .reduces = true};
    case kReduceScatter:
      return {.sent = kVaried, .reduces = true};
    default:
      return {.reduces = true};
  }
}

// With `uneven`, a block holds its layout from 0 to this many times.
constexpr int64_t kMaxAmount = 3;

// A bound on the layouts that fit in one side's buffer, gaps included.
inline int64_t MostUnits(const Collective& step, const Groups& groups, Blocks blocks) {
  size_t peers = 1;
  for (const Group& group : groups.groups) {
    if (blocks == Blocks::kOne) break;
    peers = std::max({peers, group.ranks.size(), 2 * group.dims.size()});
  }
  return static_cast<int64_t>(peers) * ((step.uneven != 0 ? kMaxAmount : 1) + step.gap);
}

}  // namespace mpifuzz
