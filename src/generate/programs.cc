#include "src/generate/programs.h"

#include "src/case/collectives.h"
#include "src/case/operation_rules.h"
#include "src/case/program_rules.h"
#include "src/case/workload.h"
#include "src/generate/file_steps.h"
#include "src/generate/one_sided_steps.h"
#include "src/generate/operation_maker.h"
#include "src/generate/query_steps.h"
#include "src/generate/transfer_steps.h"

namespace mpifuzz {
namespace {

constexpr int64_t kMiB = 1 << 20;

// What one step may take, on all ranks together.
struct Budget {
  int64_t calls, bytes;
};

// A step that repeats itself takes as long as many others. So the more it may do, the rarer it is.
Budget DrawRestraint(Choices& choices, int ranks) {
  constexpr Budget kNone{INT64_MAX, INT64_MAX};
  if (choices.OneIn(20)) return kNone;
  const int64_t scale = choices.OneIn(6) ? 6 : 1;
  return {12 * scale * ranks, scale * kMiB / 4};
}

class ProgramMaker {
 public:
  ProgramMaker(const GeneratorOptions& options, const Swarm& swarm, Choices& choices, Case& c)
      : swarm_(swarm),
        choices_(choices),
        case_(c),
        maker_(swarm, choices, c, options.theme == Theme::kThreads),
        memory_bytes_(options.memory_bytes),
        usual_{600 * int64_t{c.ranks}, std::min(24 * kMiB, memory_bytes_ / 8)},
        restraint_(DrawRestraint(choices, c.ranks)) {}

  void AddSteps(int64_t steps) { AddSteps(steps, usual_); }

  void AddThreads() {
    for (int64_t threads = choices_.Of({2, 2, 3, 4}); threads > 0; --threads) {
      Mark(Mark::kThread);
      AddSteps(choices_.Between(2, 8), {usual_.calls, usual_.bytes / 8});
    }
  }

  void AddOneSided() {
    for (int64_t steps = choices_.Between(2, 6); steps > 0; --steps)
      AddRestrained(DrawOneSided(swarm_, choices_, case_, maker_), {usual_.calls / 4, usual_.bytes});
  }

  void AddFiles() {
    for (FileAccess& step : DrawFileAccesses(swarm_, choices_, case_, maker_)) {
      // A buffer that is too small for the file is the usual reason, and no reason to leave the step out.
      while (!Fits(step, usual_) && std::max(step.cb_buffer_size, step.sieve_size) > 0) {
        for (int64_t* bytes : {&step.cb_buffer_size, &step.sieve_size})
          *bytes = *bytes > kMiB ? 0 : *bytes * 3;
      }
      if (Fits(step, usual_)) case_.steps.emplace_back(std::move(step));
    }
  }

  void AddLifecycle() {
    Mark(Mark::kInit);
    if (choices_.OneIn(3) && swarm_.Has(Feature::kMessages)) {
      Step step = maker_.DrawMessages();
      AddLarge(std::move(step), choices_.Of({1, 4}) * kMiB);
    } else {
      AddSteps(choices_.Between(1, 4));
    }
    Mark(Mark::kFinalize);
  }

  // Connections are made at first use, so here every rank makes all of its own at once.
  void AddConnect() {
    Mark(Mark::kInit);
    for (int tries = 0; tries < 8 && case_.steps.size() == 1; ++tries) {
      Messages step = maker_.DrawMessages();
      // Making a communicator would connect some of the ranks first.
      if (!step.comm.empty()) continue;
      step.traffic = Traffic::kAllPairs;
      if (!BrokenOptionRule(step, WorldOf(case_.ranks)).empty()) continue;
      AddWithin(std::move(step), usual_);
    }
    if (case_.steps.size() == 1) {
      Messages plain;
      plain.traffic = Traffic::kAllPairs;
      plain.send = Sending::kNonblocking;
      plain.receive = Receiving::kNonblocking;
      plain.from = plain.into = {{1, TypeId::kINT}};
      case_.steps.emplace_back(std::move(plain));
    }
    CompletePending(case_.steps);
  }

  // Pools of a library's objects grow in blocks, which only a long window spans.
  void AddSoak() {
    const bool long_windows = choices_.OneIn(8);
    if (swarm_.mean_payload_bytes <= 2048 && choices_.OneIn(3)) AddDatatypeSteps();
    AddSteps(!long_windows ? 6 : case_.ranks == 1 ? 3 : 1, {40 * int64_t{case_.ranks}, 32 << 10});
    Mark(Mark::kSoak, long_windows ? 1100 : kMinSoakRuns);
  }

  void AddScale() {
    switch (choices_.Below(swarm_.Has(Feature::kMessages) ? 8 : 3)) {
      case 0:
        return AddStorm();
      case 1:
        return AddManyRounds();
      case 2: {
        Step step = maker_.Draw();
        return AddLarge(std::move(step), int64_t{1} << choices_.Between(19, 23));
      }
      case 3:
        return AddSweep();
      case 4:
        return AddAddressMap();
      default:
        return AddManyRequests();
    }
  }

  // More than 2^31 bytes, and where the library allows it as many elements.
  void AddGiant() {
    const int64_t bytes = (int64_t{1} << 31) + choices_.Of({0, 8, 1 << 20});
    const bool large = swarm_.has.c_calls && choices_.OneIn(2);
    const TypeId row = case_.types.Add({.count = 8, .children = {TypeId::kCHAR}}).id;
    const Piece piece =
        large ? Piece{bytes, TypeId::kCHAR} : Piece{bytes / 8, choices_.Of({TypeId::kDOUBLE, row})};
    Messages messages;
    messages.send = choices_.Of({Sending::kBlocking, Sending::kNonblocking, Sending::kPersistent});
    messages.receive =
        choices_.Of({Receiving::kBlocking, Receiving::kNonblocking, Receiving::kProbe, Receiving::kMprobe});
    Collective broadcast;
    broadcast.verb = Gathering::kBcast;
    broadcast.style = choices_.Of({Style::kBlocking, Style::kNonblocking});
    const bool broadcasts = case_.ranks == 2 && swarm_.Has(Feature::kCollective) && choices_.OneIn(3);
    Operation& step = *OperationOf(case_.steps.emplace_back(broadcasts ? Step(broadcast) : Step(messages)));
    step.from = step.into = {piece};
    step.large = large;
  }

 private:
  void Mark(mpifuzz::Mark verb, int64_t times = 1) { case_.steps.emplace_back(Marker{verb, {times}}); }

  // Types leak in their own ways: when they are decoded, duplicated or never committed.
  void AddDatatypeSteps() {
    constexpr size_t kMostSteps = 8;
    Swarm tame = swarm_;
    tame.features.Set(Feature::kHuge, false);
    if (tame.Has(Feature::kPack) || tame.Has(Feature::kExternal32)) AddTransfers(tame, choices_, case_);
    case_.steps.resize(std::min(case_.steps.size(), kMostSteps / 2));
    AddQueries(tame, choices_, case_);
    while (case_.steps.size() > kMostSteps)
      case_.steps.erase(case_.steps.begin() + choices_.Below(std::ssize(case_.steps)));
  }

  bool Fits(const Step& step, const Budget& budget) const {
    const Workload load = WorkloadOf(case_, step);
    return load.calls <= static_cast<double>(budget.calls) && load.largest_buffer <= kMaxLayoutBytes &&
           std::max(load.moved_bytes, load.memory_bytes) <= static_cast<double>(budget.bytes);
  }

  // Halves whatever multiplies the work, down to `least`. Gives whether the step then fits.
  bool Trim(Step& step, const Budget& budget, int64_t least) const {
    Times once;
    const auto burst_of = [&](auto& kind) -> Times& {
      if constexpr (requires { kind.burst; }) return kind.burst;
      return once;
    };
    Times &burst = std::visit(burst_of, step), &rounds = OperationOf(step)->rounds;
    while (!Fits(step, budget)) {
      Times& more = burst > rounds ? burst : rounds;
      if (more <= least) return false;
      more.value = std::max(more / 2, least);
    }
    return true;
  }

  void AddWithin(Step step, const Budget& budget) {
    if (Trim(step, budget, 1)) case_.steps.push_back(std::move(step));
  }

  void AddRestrained(Step step, const Budget& budget) {
    Trim(step, restraint_, 2);
    AddWithin(std::move(step), budget);
  }

  void AddSteps(int64_t steps, const Budget& budget) {
    bool pending = false;
    for (; steps > 0; --steps) {
      Step step = maker_.Draw();
      maker_.MaybeInterleave(step);
      pending |= OperationOf(step)->pending;
      AddRestrained(std::move(step), budget);
      if (pending ? steps == 1 || choices_.OneIn(4) : choices_.OneIn(40)) {
        case_.steps.emplace_back(Complete{.completion = maker_.DrawCompletion()});
        pending = false;
      }
    }
  }

  // The limits on steps and bursts that this hint brings leave no room for scale.
  static void DropHints(Step& step) {
    if (Operation* const operation = OperationOf(step)) {
      for (CommLevel& level : operation->comm) level.hint = Hint::kNone;
    }
  }

  void AddAlone(Step step, const Budget& budget) {
    DropHints(step);
    AddWithin(std::move(step), {budget.calls, std::min(budget.bytes, memory_bytes_)});
    CompletePending(case_.steps);
  }

  void AddStorm() {
    AddSteps(choices_.Between(2, 4), {30 * int64_t{case_.ranks}, 64 << 10});
    std::ranges::for_each(case_.steps, DropHints);
    Mark(Mark::kRepeat, choices_.Of({70, 300, 1100}));
  }

  void AddManyRounds() {
    Step step = maker_.Draw();
    Operation& operation = *OperationOf(step);
    operation.pending = false;
    operation.rounds = {choices_.Of({130, 300, 1100, 4200})};
    AddAlone(std::move(step), {30'000, 64 * kMiB});
  }

  void AddManyRequests() {
    Messages step = maker_.DrawMessages();
    step.burst = {choices_.Of({130, 300, 1100, 2100, 5000})};
    if (choices_.OneIn(4)) step.completion.nulls = choices_.Of({300, 2100});
    if (choices_.OneIn(4)) step.completion.inactive = choices_.Of({300, 2100});
    AddAlone(std::move(step), {30'000, 64 * kMiB});
  }

  // The layouts are repeatable, so any multiple of them is a layout too.
  void AddLarge(Step step, int64_t bytes) {
    Operation& operation = *OperationOf(step);
    if (operation.from.empty()) return;
    // Copies of a short message are no prefix of copies of the whole.
    if (BytesOf(case_.types, operation.from[0]) != BytesOf(case_.types, operation.into[0]))
      operation.from = operation.into;
    const int64_t copies = bytes / std::max<int64_t>(BytesOf(case_.types, operation.into[0]), 64) + 1;
    ForEachPiece(step, [=](Piece& piece) { piece.count *= copies; });
    AddAlone(std::move(step), {usual_.calls, 200 * kMiB});
  }

  // Through every size at which a protocol may change, in the same two arrays.
  void AddSweep() {
    Messages step;
    step.send = choices_.Of({Sending::kBlocking, Sending::kNonblocking, Sending::kSendrecv});
    step.mode =
        step.Combined() ? SendMode::kStandard : choices_.Of({SendMode::kStandard, SendMode::kSynchronous});
    step.from_buffer = 1;
    step.into_buffer = 2;
    const TypeId leaf = choices_.Of({TypeId::kCHAR, TypeId::kINT, TypeId::kDOUBLE});
    const int64_t most = std::min((choices_.OneIn(8) ? 128 : 4) * kMiB, memory_bytes_ / (3 * case_.ranks));
    for (int64_t bytes = 1; bytes <= most; bytes *= 2) {
      for (int i = bytes > kMiB ? 1 : 6; i > 0; --i) {
        const int64_t near = (choices_.OneIn(3) ? bytes * 3 / 4 : bytes) +
                             (choices_.OneIn(2) ? choices_.Between(-1, 1) : -choices_.Below(128));
        step.from = step.into = {{std::max<int64_t>(near, 0) / LeafOf(leaf).bytes, leaf}};
        case_.steps.emplace_back(step);
      }
    }
  }

  void AddAddressMap() {
    Node record{.constructor = Constructor::kStruct};
    for (int64_t members = choices_.Between(1, 3), at = 0; members > 0;
         --members, at += choices_.Of({8, 16})) {
      record.blocklengths.push_back(1);
      record.displacements.push_back(at);
      record.children.push_back(
          choices_.Of({TypeId::kDOUBLE, TypeId::kUNSIGNED, TypeId::kCHAR, TypeId::kINT}));
    }
    const int64_t members = std::min<int64_t>(
        choices_.OneIn(40) ? 2'100'000 : choices_.Of({1100, 5000, 33'000, 70'000}), memory_bytes_ / 1024);
    const int64_t records = members / std::ssize(record.children);
    const TypeId inner = case_.types.Add(std::move(record)).id;
    const Piece piece{
        records,
        case_.types.Add({.constructor = Constructor::kResized, .extent = 48, .children = {inner}}).id};
    const bool received_too = choices_.OneIn(2);
    case_.steps.emplace_back(Transfer{.verb = Carrier::kSend,
                                      .from = {{piece}, Join::kEntries},
                                      .into = {{piece}, received_too ? Join::kEntries : Join::kNone},
                                      .receiver = case_.ranks - 1});
  }

  const Swarm& swarm_;
  Choices& choices_;
  Case& case_;
  OperationMaker maker_;
  const int64_t memory_bytes_;
  const Budget usual_, restraint_;
};

}  // namespace

void AddProgram(const GeneratorOptions& options, const Swarm& swarm, Choices& choices, Case& c) {
  if (swarm.operations.empty()) return;
  ProgramMaker maker(options, swarm, choices, c);
  switch (options.theme) {
    case Theme::kOneSided:
      return maker.AddOneSided();
    case Theme::kFiles:
      return maker.AddFiles();
    case Theme::kThreads:
      return maker.AddThreads();
    case Theme::kLifecycle:
      return maker.AddLifecycle();
    case Theme::kLeaks:
      return maker.AddSoak();
    case Theme::kScale:
      return maker.AddScale();
    case Theme::kConnect:
      return maker.AddConnect();
    case Theme::kGiant:
      return maker.AddGiant();
    default:
      return maker.AddSteps(swarm.mean_payload_bytes > (32 << 10) ? choices.Between(1, 4)
                                                                  : choices.Between(4, 14));
  }
}

}  // namespace mpifuzz
