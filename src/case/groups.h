// Who belongs to a communicator, and who are neighbours in it.
#pragma once

#include <string_view>
#include <vector>

#include "src/case/program_steps.h"

namespace mpifuzz {

constexpr int kNoRank = -1;  // Stands for MPI_PROC_NULL, or for no member.
using Ranks = std::vector<int>;

enum class Topology : uint8_t { kNone, kCart, kGraph, kDistGraph, kUnorderedDistGraph };

struct Group {
  Ranks ranks;    // In MPI_COMM_WORLD, by member.
  int peers = 0;  // The group that it talks to: itself, except in an intercommunicator.
  Numbers dims, periods;
  std::vector<Ranks> sources, destinations;  // By member, in the order of neighbourhood collectives.

  int size() const { return static_cast<int>(ranks.size()); }
  Numbers CoordinatesOf(int member) const;
  int Shifted(int member, size_t dimension, int64_t distance) const;
};

// One call makes a communicator for each of several groups, and a step runs on all of them at once.
struct Groups {
  struct Seat {
    int group = kNoRank, member = kNoRank;
  };
  std::vector<Group> groups;  // The two sides of an intercommunicator are consecutive.
  std::vector<Seat> seats;    // By rank in MPI_COMM_WORLD.
  bool inter = false;
  Topology topology = Topology::kNone;
  uint8_t hints = 0;             // Its own and its ancestors', which some versions of MPI pass on.
  std::string_view broken_rule;  // If not empty, the rest is meaningless.

  bool Promises(Hint hint) const { return (hints >> static_cast<int>(hint) & 1) != 0; }
};

Groups WorldOf(int ranks);
Groups GroupsOf(const Groups& parent, const CommLevel& level);
Groups GroupsOf(const Comm& comm, int ranks);

// What a member of a group of `size` passes to a split. The colour is kNoRank if it is left out.
int ColourOf(const CommLevel& level, int member, int size);

// The dimensions of a grid for `size` members, with any 0 filled in.
Numbers DimsOf(const CommLevel& level, int size);

// A well-mixed function of a few numbers, for rules that stand in for long random lists.
uint32_t Scramble(int64_t salt, int first, int second);

}  // namespace mpifuzz
