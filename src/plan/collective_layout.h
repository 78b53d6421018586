// Where the blocks of a collective lie on each rank, and which goes where.
#pragma once

#include "src/case/collectives.h"
#include "src/plan/buffer.h"

namespace mpifuzz {

// One side of one rank.
struct BlockLayout {
  std::vector<Placed> blocks;
  Numbers amounts, displacements;  // In layouts.
  int64_t bytes = 0;               // Of the object.
  int64_t origin = 0;              // Where in it the address given to MPI lies.
  Piece layout;                    // Of the first block, if the types differ.
};

class CollectiveLayout {
 public:
  CollectiveLayout(const TypeTable& types, const Collective& step, const Groups& groups)
      : types_(types), step_(step), groups_(groups), info_(InfoOf(step.verb)) {}

  // Ranks are those of MPI_COMM_WORLD, and must be members.
  bool IsRoot(int rank) const;
  bool InRootGroup(int rank) const { return !groups_.inter || groups_.seats[rank].group % 2 == 0; }
  int RootMember(int rank) const;
  bool Sends(int rank) const;
  bool Receives(int rank) const;
  // Whether the rank has one buffer for both.
  bool InPlace(int rank) const;

  BlockLayout Sent(int rank) const;
  BlockLayout Received(int rank) const;

  // Where the rank's own data lies at the start, for its block number `block` if it sends several.
  Placed Origin(int rank, int block) const;
  Contents ContentsOf(int rank, int64_t salt) const;

  struct Arrival {
    int rank;   // Or kNoRank.
    int block;  // Among those that it sends.
  };
  // What fills each block received; in a reduction, what is combined into the one.
  std::vector<Arrival> Arrivals(int rank) const;

 private:
  const Group& GroupOf(int rank) const { return groups_.groups[groups_.seats[rank].group]; }
  Ranks PeersOf(int rank, bool sending) const;
  int64_t Amount(int sender, int receiver) const;
  BlockLayout Arrange(int rank, bool sending) const;

  const TypeTable& types_;
  const Collective& step_;
  const Groups& groups_;
  const GatheringInfo info_;
};

}  // namespace mpifuzz
