#include "src/generate/operation_maker.h"

#include <numeric>

#include "src/case/collectives.h"
#include "src/case/validate.h"
#include "src/generate/layout_maker.h"
#include "src/model/entries.h"

namespace mpifuzz {
namespace {

bool NeedsTopology(const Swarm& swarm) {
  return swarm.Has(Feature::kNeighbor) || swarm.Has(Feature::kTopology);
}

}  // namespace

OperationMaker::OperationMaker(const Swarm& swarm, Choices& choices, Case& c, bool for_threads)
    : swarm_(swarm), choices_(choices), case_(c), for_threads_(for_threads), comms_{{{}, WorldOf(c.ranks)}} {
  DrawLayouts();
  for (int i = swarm.Has(Feature::kComm) ? choices.Of({1, 2}) : 0; i > 0; --i)
    comms_.push_back(DrawComm(swarm, choices, c.ranks, false, for_threads));
  // The last one has a topology, if any does.
  if (NeedsTopology(swarm)) comms_.push_back(DrawComm(swarm, choices, c.ranks, true, for_threads));
}

void OperationMaker::DrawLayouts() {
  TypeTable& types = case_.types;
  const Record record = DrawRecord(swarm_, choices_, types, swarm_.mean_payload_bytes);
  LayoutMaker maker(swarm_, choices_, types, record);
  const auto keep = [&](int64_t atoms, int64_t depth, std::vector<Piece>& layouts) {
    const Copies copies = maker.MakeRepeatable(atoms, static_cast<int>(depth));
    const Piece piece{copies.count,
                      copies.type,
                      {},
                      swarm_.Awkward(Feature::kMisaligned, 4, choices_) ? choices_.Between(1, 15) : 0};
    const Shape& shape = types.ShapeOf(piece.type);
    const std::optional<Bounds> object = ObjectBounds(types, piece);
    const bool compact = object && std::max(object->Extent(), piece.count * std::abs(shape.Extent())) <=
                                       6 * BytesOf(types, piece) + 1024;
    const bool repeatable = shape.bounds_agreed && std::abs(shape.Extent()) >= shape.true_bounds.Extent();
    if (compact && repeatable && !Overlaps(types, piece.type, 1)) layouts.push_back(piece);
  };
  const int64_t atoms = DrawRecords(swarm_, choices_, record) * record.atoms;
  for (int64_t i = swarm_.max_depth == 0 ? 0 : choices_.Between(1, 3); i > 0; --i)
    keep(atoms, choices_.Between(1, swarm_.max_depth), layouts_);
  keep(atoms, 0, layouts_);
  if (layouts_.empty()) {
    layouts_ = {{1, TypeId::kINT}};
  } else if (atoms > 0) {
    const int64_t fewer = choices_.OneIn(3) ? 0 : choices_.Below(atoms);
    keep(fewer, std::min<int64_t>(choices_.Below(2), swarm_.max_depth), shorter_);
  }
}

const DrawnComm& OperationMaker::PickComm(bool needs_topology) {
  return needs_topology ? comms_.back() : choices_.From(comms_);
}

const DrawnComm& OperationMaker::PickIntracomm() {
  const DrawnComm& picked = choices_.OneIn(2) ? comms_[0] : PickComm(false);
  return picked.groups.inter ? comms_[0] : picked;
}

std::vector<Piece> OperationMaker::PickLayouts(const std::vector<Piece>& among) {
  std::vector<Piece> picked;
  const int64_t first = choices_.Below(std::ssize(among)),
                layouts = choices_.OneIn(3) ? 1 : choices_.Between(2, 3);
  for (int64_t i = 0; i < std::min(layouts, std::ssize(among)); ++i)
    picked.push_back(among[(first + i) % among.size()]);
  return picked;
}

Completion OperationMaker::DrawCompletion() {
  return {.by = choices_.OneIn(4) ? Waiting::kWaitall : AnyOf<Waiting>(choices_),
          .nulls = Fancy() ? choices_.Of({1, 1, 2, 5, 70}) : 0,
          .inactive = Fancy(Feature::kPersistent) ? choices_.Of({1, 2, 5}) : 0};
}

template <OperationKind Kind>
void OperationMaker::DrawCommon(Kind& step, const Groups& groups) {
  const auto option = [&](bool wanted, auto change) { Try(wanted, step, groups, change); };
  step.salt = choices_.Below(300);
  option(Fancy(Feature::kPending) || Fancy(Feature::kPending), [](Kind& s) { s.pending = true; });
  option(!choices_.OneIn(4), [&](Kind& s) { s.completion = DrawCompletion(); });
  option(Fancy() && choices_.OneIn(2), [](Kind& s) { s.completion.ignore_status = true; });
  option(Fancy() || Fancy(Feature::kPersistent),
         [&](Kind& s) { s.rounds = {choices_.Of({2, 2, 3, 3, 4, 7, 18})}; });
  option(Fancy() || Fancy(), [](Kind& s) { s.test_inactive = true; });
  option(Fancy(Feature::kLifetime), [](Kind& s) { s.unstarted = true; });
  option(Fancy(Feature::kBottom), [](Kind& s) { s.from_bottom = true; });
  // Two equal addresses are a case of their own.
  option(step.from_bottom ? choices_.OneIn(2) : Fancy(Feature::kBottom),
         [](Kind& s) { s.into_bottom = true; });
  option(swarm_.Awkward(Feature::kLargeCount, 2, choices_), [](Kind& s) { s.large = true; });
  option(Fancy(Feature::kLifetime) && choices_.OneIn(2), [](Kind& s) { s.free_comm = true; });
  if (for_threads_) return;
  option(swarm_.Awkward(Feature::kLifetime, 2, choices_), [](Kind& s) { s.free_types = true; });
  // Only a step that completes at once, so that no buffer is ever busy.
  option(!step.pending && Fancy() && choices_.OneIn(2),
         [&](Kind& s) { s.from_buffer = 1 + (s.into_buffer = choices_.Between(1, 2)) % 2; });
}

void OperationMaker::DrawCalls(Messages& step, const Groups& groups) {
  const auto option = [&](bool wanted, auto change) { Try(wanted, step, groups, change); };
  const auto separate = [&] {
    return static_cast<int>(choices_.Below(swarm_.Has(Feature::kPersistent) ? 3 : 2));
  };
  if (swarm_.Awkward(Feature::kSendrecv, 3, choices_)) {
    return option(true, [&](Messages& m) {
      m.send = static_cast<Sending>(static_cast<int>(Sending::kSendrecv) +
                                    choices_.Below(swarm_.has.isendrecv ? 4 : 2));
    });
  }
  option(true, [&](Messages& m) {
    m.send = static_cast<Sending>(separate());
    m.receive = static_cast<Receiving>(separate());
  });
  option(swarm_.Awkward(Feature::kProbe, 3, choices_), [&](Messages& m) {
    m.receive = static_cast<Receiving>(static_cast<int>(Receiving::kProbe) + choices_.Below(5));
  });
  option(swarm_.Awkward(Feature::kCancel, 6, choices_), [](Messages& m) { m.receive = Receiving::kCancel; });
  option(choices_.OneIn(2), [&](Messages& m) {
    m.mode = choices_.Of(
        {SendMode::kSynchronous, SendMode::kReady,
         swarm_.Has(Feature::kBuffered) && !for_threads_ ? SendMode::kBuffered : SendMode::kSynchronous});
    if (m.mode == SendMode::kReady) m.post = Posting::kEarly;
  });
  option(choices_.OneIn(2),
         [&](Messages& m) { m.post = choices_.Of({Posting::kEarly, Posting::kLate, Posting::kLate}); });
  option(Fancy() && step.burst > 1, [&](Messages& m) { m.pool = choices_.Between(1, m.burst); });
  option(swarm_.Awkward(Feature::kLifetime, 3, choices_), [](Messages& m) { m.free_requests = true; });
}

// The layouts are repeatable, so any multiple of them is a layout too.
void OperationMaker::DrawPartitions(Messages& step) {
  const int64_t copies = choices_.Of({1, 2, 4, 6, 12});
  for (auto [layouts, partitions] :
       {std::pair(&step.from, &step.partitions), std::pair(&step.into, &step.into_partitions)}) {
    int64_t common = 0;
    for (Piece& piece : *layouts) common = std::gcd(common, piece.count *= copies);
    *partitions = {choices_.DivisorOf(std::gcd(common, choices_.OneIn(8) ? 720 : 12))};
  }
  step.pready = AnyOf<Readying>(choices_);
  step.parrived = choices_.OneIn(2);
  if (step.parrived && choices_.OneIn(4)) step.completion.nulls = 1;
  if (choices_.OneIn(3)) step.post = Posting::kEarly;
}

Messages OperationMaker::DrawMessages(bool partitioned) {
  const DrawnComm& comm = PickComm(false);
  const Groups& groups = comm.groups;
  Messages step;
  const auto option = [&](bool wanted, auto change) { Try(wanted, step, groups, change); };
  step.comm = comm.comm;
  if (partitioned) step.send = Sending::kPartitioned;
  option(Fancy() || (!partitioned && groups.Promises(Hint::kAllowOvertaking)),
         [&](Messages& m) { m.tags = Tags::kRising; });
  const bool follows_topology = groups.topology != Topology::kNone && choices_.OneIn(2);
  const Traffic traffic = follows_topology    ? Traffic::kHalo
                          : choices_.OneIn(6) ? Traffic::kPair
                                              : AnyOf<Traffic>(choices_);
  const bool meets_null =
      traffic == Traffic::kNull || (traffic == Traffic::kHalo && groups.topology <= Topology::kCart);
  option(!meets_null || swarm_.Has(Feature::kProcNull), [=](Messages& m) { m.traffic = traffic; });
  step.root = choices_.OneIn(2) ? choices_.Below(case_.ranks) : 0;
  step.distance =
      choices_.OneIn(2) ? choices_.Below(step.traffic == Traffic::kRandom ? 100 : case_.ranks) : 0;
  option(choices_.OneIn(partitioned ? 6 : 2),
         [&](Messages& m) { m.burst = {choices_.Of({2, 2, 3, 3, 5, 8, 20, 70})}; });
  if (!partitioned) DrawCalls(step, groups);
  option(step.burst > 1 && Fancy(), [&](Messages& m) { m.tags = Tags::kFalling; });
  option(swarm_.Awkward(Feature::kWildcard, 3, choices_), [](Messages& m) { m.any_tag = true; });
  option(swarm_.Awkward(Feature::kWildcard, 3, choices_), [](Messages& m) { m.any_source = true; });
  option(choices_.OneIn(2), [](Messages& m) { m.startall = true; });
  option(Fancy(Feature::kCancel), [&](Messages& m) { m.cancelled = choices_.Of({1, 1, 2, 5}); });
  DrawCommon(step, groups);
  const bool exact = partitioned || step.Replaces() || groups.Promises(Hint::kExactLength);
  step.from = PickLayouts(!exact && !shorter_.empty() && choices_.OneIn(4) ? shorter_ : layouts_);
  step.into = PickLayouts(layouts_);
  if (partitioned) DrawPartitions(step);
  return step;
}

void OperationMaker::DrawReduction(Collective& step) {
  step.op = AnyOf<Operator>(choices_);
  const Piece& layout = choices_.From(layouts_);
  // Only these take derived types, whose gaps and offsets each algorithm must get right in its own buffers.
  if (!IsLeaf(layout.type) && choices_.OneIn(2))
    step.op = choices_.Of({Operator::kUser, Operator::kUserOrdered});
  if (IsUserDefined(step.op) && !case_.types.ShapeOf(layout.type).needs_valid_values) {
    step.from = step.into = {layout};
    return;
  }
  if (IsUserDefined(step.op)) step.op = Operator::kSum;
  std::vector<TypeId> takers;
  for (int i = 0; i < kLeafCount; ++i) {
    const bool usual = std::ranges::contains(
        std::array{TypeId::kINT, TypeId::kUNSIGNED, TypeId::kDOUBLE, TypeId::k2INT}, TypeId{i});
    if ((usual || swarm_.Has(Feature::kExotic)) && swarm_.has.leaves[i] && Takes(step.op, TypeId{i}))
      takers.push_back(TypeId{i});
  }
  if (takers.empty()) step.op = Operator::kSum;
  const TypeId leaf = takers.empty() ? TypeId::kINT : choices_.From(takers);
  const int64_t bytes = LeafOf(leaf).bytes;
  step.from =
      step.into = {{choices_.OneIn(8) ? 0 : (BytesOf(case_.types, layout) + bytes - 1) / bytes, leaf}};
}

Collective OperationMaker::DrawCollective(Gathering first, Gathering last) {
  Collective step;
  step.verb = static_cast<Gathering>(choices_.Between(static_cast<int>(first), static_cast<int>(last)));
  const DrawnComm& comm =
      step.verb == Gathering::kReduceLocal ? comms_[0] : PickComm(InfoOf(step.verb).neighbors);
  const Groups& groups = comm.groups;
  const auto option = [&](bool wanted, auto change) { Try(wanted, step, groups, change); };
  step.comm = comm.comm;
  // The communicator may be of the wrong kind.
  if (!BrokenOptionRule(step, groups).empty())
    step.verb = InfoOf(step.verb).reduces ? Gathering::kAllreduce : Gathering::kAlltoallv;
  const bool persistent = swarm_.has.persistent_collectives && swarm_.Has(Feature::kPersistent);
  option(true, [&](Collective& s) { s.style = static_cast<Style>(choices_.Below(persistent ? 3 : 2)); });
  option(choices_.OneIn(2), [&](Collective& s) { s.root = choices_.Below(case_.ranks); });
  option(swarm_.Awkward(Feature::kInPlace, 2, choices_), [](Collective& s) { s.in_place = true; });
  option(choices_.OneIn(2), [&](Collective& s) { s.uneven = choices_.Between(1, 100); });
  option(choices_.OneIn(3), [&](Collective& s) { s.gap = choices_.Between(1, 2); });
  option(choices_.OneIn(4), [](Collective& s) { s.reversed = true; });
  if (swarm_.Has(Feature::kNullArguments)) step.ignored = choices_.Of({Ignored::kNull, Ignored::kJunk});
  DrawCommon(step, groups);
  if (InfoOf(step.verb).reduces) {
    DrawReduction(step);
  } else if (step.verb != Gathering::kBarrier) {
    const std::vector<Piece>& among = !shorter_.empty() && choices_.OneIn(4) ? shorter_ : layouts_;
    step.from = PickLayouts(among);
    step.into = PickLayouts(among);
  }
  return step;
}

template void OperationMaker::DrawCommon(OneSided& step, const Groups& groups);
template void OperationMaker::DrawCommon(FileAccess& step, const Groups& groups);

void OperationMaker::Interleave(std::vector<Piece>& layouts, int64_t blocks) {
  TypeTable& types = case_.types;
  for (Piece& piece : layouts) {
    if (BytesOf(types, piece) == 0 || choices_.OneIn(3)) continue;
    const int64_t columns = choices_.OneIn(2) ? 1 : choices_.DivisorOf(piece.count),
                  cell = types.ShapeOf(piece.type).Extent();
    const TypeId column = types
                              .Add({.constructor = Constructor::kVector,
                                    .count = piece.count / columns,
                                    .blocklength = 1,
                                    .stride = blocks * columns,
                                    .children = {piece.type}})
                              .id;
    piece.type = types.Add({.constructor = Constructor::kResized, .extent = cell, .children = {column}}).id;
    piece.count = columns;
  }
}

void OperationMaker::MaybeInterleave(Step& step) {
  auto* const collective = std::get_if<Collective>(&step);
  if (collective == nullptr || InfoOf(collective->verb).reduces ||
      !swarm_.Awkward(Feature::kInterleave, 3, choices_))
    return;
  const GatheringInfo info = InfoOf(collective->verb);
  const Groups groups = GroupsOf(collective->comm, case_.ranks);
  for (const auto& [layouts, blocks] :
       {std::pair(&collective->from, info.sent), {&collective->into, info.received}})
    Interleave(*layouts, MostUnits(*collective, groups, blocks == Blocks::kTyped ? Blocks::kOne : blocks));
}

Step OperationMaker::Draw() {
  switch (choices_.From(swarm_.operations)) {
    case Feature::kMessages:
      return DrawMessages();
    case Feature::kPartitioned:
      return DrawMessages(true);
    case Feature::kCollective:
      return DrawCollective(Gathering::kBarrier, Gathering::kAlltoallw);
    case Feature::kNeighbor:
      return DrawCollective(Gathering::kNeighborAllgather, Gathering::kNeighborAlltoallw);
    default:
      return DrawCollective(Gathering::kReduceLocal, Gathering::kExscan);
  }
}

}  // namespace mpifuzz
