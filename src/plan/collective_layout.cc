#include "src/plan/collective_layout.h"

#include "src/case/workload.h"

namespace mpifuzz {

int CollectiveLayout::RootMember(int rank) const {
  const Group& group = InRootGroup(rank) ? GroupOf(rank) : groups_.groups[GroupOf(rank).peers];
  return static_cast<int>(step_.root % group.size());
}

bool CollectiveLayout::IsRoot(int rank) const {
  return InRootGroup(rank) && groups_.seats[rank].member == RootMember(rank);
}

bool CollectiveLayout::Sends(int rank) const {
  if (info_.root_sends) return IsRoot(rank);
  return step_.verb != Gathering::kBarrier && !(info_.root_receives && groups_.inter && InRootGroup(rank));
}

bool CollectiveLayout::Receives(int rank) const {
  if (info_.root_receives) return IsRoot(rank);
  if (!info_.root_sends) return step_.verb != Gathering::kBarrier;
  if (groups_.inter) return !InRootGroup(rank);
  return !IsRoot(rank) || (step_.verb != Gathering::kBcast && !step_.in_place);
}

bool CollectiveLayout::InPlace(int rank) const {
  return step_.verb == Gathering::kReduceLocal || (step_.in_place && !info_.root_sends && Receives(rank));
}

Ranks CollectiveLayout::PeersOf(int rank, bool sending) const {
  const Group& group = GroupOf(rank);
  if (!info_.neighbors) return groups_.groups[group.peers].ranks;
  Ranks peers = (sending ? group.destinations : group.sources)[groups_.seats[rank].member];
  for (int& peer : peers) peer = peer == kNoRank ? kNoRank : group.ranks[peer];
  return peers;
}

// Where a side has one block, the amount cannot depend on the rank at the other end.
int64_t CollectiveLayout::Amount(int sender, int receiver) const {
  if (step_.uneven == 0) return 1;
  if (info_.sent == Blocks::kOne) receiver = kNoRank;
  if (info_.received == Blocks::kOne) sender = kNoRank;
  if (step_.in_place && info_.sent != Blocks::kOne && info_.received != Blocks::kOne && sender > receiver)
    std::swap(sender, receiver);
  return Scramble(step_.uneven, sender, receiver) % (kMaxAmount + 1);
}

BlockLayout CollectiveLayout::Arrange(int rank, bool sending) const {
  const Blocks kind = sending ? info_.sent : info_.received;
  const std::vector<Piece>& layouts = sending ? step_.from : step_.into;
  const Ranks peers = kind == Blocks::kOne ? Ranks{kNoRank} : PeersOf(rank, sending);
  const size_t blocks = peers.size();
  BlockLayout side{std::vector<Placed>(blocks),   Numbers(blocks), Numbers(blocks), 0, 0,
                   layouts[rank % layouts.size()]};
  int64_t units = 0;
  for (size_t i = 0; i < blocks; ++i) {
    const size_t block = step_.reversed ? blocks - 1 - i : i;
    side.amounts[block] = sending ? Amount(rank, peers[block]) : Amount(peers[block], rank);
    side.displacements[block] = units + (kind >= Blocks::kVaried ? step_.gap : 0);
    units = side.displacements[block] + side.amounts[block];
    const Piece& layout = layouts[(rank + (kind == Blocks::kTyped ? block : 0)) % layouts.size()];
    const int64_t count = side.amounts[block] * layout.count;
    side.blocks[block] = {side.displacements[block] * layout.count * types_.ShapeOf(layout.type).Extent(),
                          layout.type, count};
    if (kind != Blocks::kTyped) continue;
    const Bounds object = BoundsOfObject(types_, {count, layout.type, {}, layout.shift_bytes});
    const int64_t start = side.bytes + (-side.bytes & 15) + 16 * step_.gap;
    side.blocks[block].offset = start - object.lower;
    side.bytes = start + object.Extent();
  }
  if (kind == Blocks::kTyped) return side;
  const Bounds object =
      BoundsOfObject(types_, {units * side.layout.count, side.layout.type, {}, side.layout.shift_bytes});
  side.bytes = object.Extent();
  side.origin = -object.lower;
  for (Placed& block : side.blocks) block.offset += side.origin;
  return side;
}

BlockLayout CollectiveLayout::Sent(int rank) const { return Arrange(rank, true); }

BlockLayout CollectiveLayout::Received(int rank) const {
  BlockLayout side = Arrange(rank, false);
  if (!InPlace(rank) || info_.sent == Blocks::kOne || !info_.reduces) return side;
  // The buffer holds the whole input, and the result goes to its start.
  const BlockLayout input = Sent(rank);
  side.blocks[0].offset = side.origin = input.origin;
  side.bytes = input.bytes;
  return side;
}

Placed CollectiveLayout::Origin(int rank, int block) const {
  if (!InPlace(rank) || info_.reduces) return Sent(rank).blocks[info_.sent == Blocks::kOne ? 0 : block];
  return Received(rank).blocks[info_.sent == Blocks::kOne ? groups_.seats[rank].member : block];
}

Contents CollectiveLayout::ContentsOf(int rank, int64_t salt) const {
  if (!info_.reduces) return {salt};
  if (step_.verb == Gathering::kReduceLocal) return {salt, NumbersFor(step_.op, step_.from[0].type, 0, 2)};
  return {salt, NumbersFor(step_.op, step_.from[0].type, groups_.seats[rank].member, GroupOf(rank).size())};
}

std::vector<CollectiveLayout::Arrival> CollectiveLayout::Arrivals(int rank) const {
  const Group& group = GroupOf(rank);
  const int member = groups_.seats[rank].member;
  if (step_.verb == Gathering::kReduceLocal) return {{rank, 0}};
  if (info_.root_sends) return {{groups_.groups[group.peers].ranks[RootMember(rank)], member}};
  Ranks peers = PeersOf(rank, false);
  if (step_.verb >= Gathering::kScan) peers.resize(step_.verb == Gathering::kScan ? member + 1 : member);
  std::vector<Arrival> arrivals;
  for (int block = 0; block < std::ssize(peers); ++block) {
    Arrival& arrival = arrivals.emplace_back(Arrival{peers[block], member});
    if (!info_.neighbors || arrival.rank == kNoRank) continue;
    // In a grid, what goes up arrives from below, even where both neighbours are one rank (MPI 4.1, 8.6.2).
    const Ranks& theirs = group.destinations[groups_.seats[arrival.rank].member];
    arrival.block = !group.dims.empty()
                        ? block ^ 1
                        : static_cast<int>(std::ranges::find(theirs, member) - theirs.begin());
  }
  return arrivals;
}

}  // namespace mpifuzz
