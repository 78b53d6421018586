#include "src/recording/last_calls.h"

#include <fmt/format.h>

#include "src/case/collectives.h"
#include "src/case/validate.h"
#include "src/case/workload.h"
#include "src/recording/call_steps.h"
#include "src/recording/pairing.h"
#include "src/recording/type_copier.h"

namespace mpifuzz {
namespace {

constexpr size_t kMostSteps = 6000;
constexpr int64_t kMostBytesOfMessage = 16 << 20;
constexpr double kMostBytesInAll = 1 << 30;
constexpr int64_t kMostRounds = 8;

// If there are too many, those that ended inside a call come first.
std::vector<const RecordedRank*> ChosenRanks(const Recording& recording) {
  std::vector<const RecordedRank*> ranks;
  ranks.reserve(recording.by_rank.size());
  for (const RecordedRank& rank : recording.by_rank) ranks.push_back(&rank);
  std::ranges::sort(ranks, {}, [](const RecordedRank* rank) {
    return std::pair(std::ranges::none_of(rank->events, &Event::in_flight), rank->rank);
  });
  ranks.resize(std::min<size_t>(ranks.size(), kMaxRanks));
  std::ranges::sort(ranks, {}, &RecordedRank::rank);
  return ranks;
}

// Goes through the ranks again and again. Each goes on to its next completion or collective.
class Weaver {
 public:
  Weaver(const Recording& recording, Omissions& omissions)
      : recording_(recording), omissions_(omissions), ranks_(ChosenRanks(recording)) {
    for (const RecordedRank* rank : ranks_) rests_.emplace_back(rank->events);
  }

  Case Run() && {
    if (recording_.ranks > std::ssize(ranks_))
      omissions_["a rank whose last calls are left out"] += recording_.ranks - std::ssize(ranks_);
    while (std::ranges::any_of(rests_, [](const auto& rest) { return !rest.empty(); })) {
      for (std::span<const Event>& rest : rests_) Advance(rest);
      if (!TakeCompletions()) TakeCollective();
    }
    KeepTheLast();
    return std::move(case_);
  }

 private:
  const Use& UseOf(const Event& event) const { return recording_.uses[event.use]; }

  // One that is not in the case is played by the next.
  int PlaceOf(int rank, int other) const {
    const auto found = std::ranges::find(ranks_, rank, &RecordedRank::rank);
    return found != ranks_.end() ? static_cast<int>(found - ranks_.begin()) : (other + 1) % case_.ranks;
  }

  void Advance(std::span<const Event>& rest) {
    for (; !rest.empty(); rest = rest.subspan(1)) {
      const CallKind kind = UseOf(rest[0]).kind;
      if (kind == CallKind::kComplete || kind == CallKind::kCollective) return;
      if (kind != CallKind::kMessage) continue;
      for (const size_t pair : pairing_.of_event[rest.data()]) {
        if (woven_.insert(pair).second) AddMessage(pairing_.pairs[pair]);
      }
    }
  }

  // A step completes in one way on all ranks. A call that never returned matters most, and others take turns.
  bool TakeCompletions() {
    std::vector<const Event*> waiting;
    for (std::span<const Event>& rest : rests_) {
      if (rest.empty() || UseOf(rest[0]).kind != CallKind::kComplete) continue;
      waiting.push_back(rest.data());
      rest = rest.subspan(1);
    }
    if (waiting.empty()) return false;
    const auto add = [&](const Event& event) {
      const auto capped = [](int64_t count) { return std::clamp<int64_t>(count, 0, 1000); };
      steps_.emplace_back(Complete{{},
                                   {WaitingOf(UseOf(event)).value_or(Waiting::kWait), capped(event.count[0]),
                                    capped(event.count[1])}});
    };
    // Requests that are completed one by one were all completed by the first step, and are started again for
    // a call that never returned.
    const size_t pending = steps_.size() - completed_;
    if (pending > 0) last_batch_.assign(steps_.begin() + static_cast<ptrdiff_t>(completed_), steps_.end());
    if (pending > 0) add(*waiting[turns_++ % waiting.size()]);
    std::set<int32_t> tried;
    for (const Event* event : waiting) {
      if (!event->in_flight || !tried.insert(event->use).second) continue;
      steps_.insert(steps_.end(), last_batch_.begin(), last_batch_.end());
      add(*event);
    }
    completed_ = steps_.size();
    return true;
  }

  void TakeCollective() {
    // Tapes start at different points, so the rank with most to go is furthest behind.
    const auto& leader = *std::ranges::max_element(rests_, {}, [](const auto& rest) { return rest.size(); });
    if (leader.empty()) return;
    const Event& first = leader[0];
    Collective step = CollectiveOf(UseOf(first));
    std::array<std::optional<Piece>, 2> pieces;
    for (std::span<const Event>& rest : rests_) {
      if (rest.empty() || NameOf(UseOf(rest[0])) != NameOf(UseOf(first))) continue;
      for (const End end : {kRead, kWritten}) {
        if (!pieces[end]) pieces[end] = PieceOf(rest[0], end);
      }
      step.in_place |= UseOf(rest[0]).in_place;
      rest = rest.subspan(1);
    }
    if (InfoOf(step.verb).Rooted()) step.root = std::max(first.peer[kRead], 0) % case_.ranks;
    if (!first.on_world && step.comm.empty() && step.verb != Gathering::kReduceLocal)
      step.comm = {{.verb = Making::kDup}};
    if (first.members != recording_.ranks && step.verb != Gathering::kReduceLocal)
      ++omissions_["a collective among some ranks, which runs on all"];
    step.pending = step.style != Style::kBlocking;
    if (step.verb == Gathering::kBarrier) return AddFirstValid({step}, UseOf(first));
    std::vector<Step> candidates;
    for (const auto& [from, into] : Layouts(pieces, InfoOf(step.verb).reduces)) {
      step.from = {from};
      step.into = {into};
      candidates.emplace_back(step);
    }
    AddFirstValid(candidates, UseOf(first));
  }

  std::optional<Piece> PieceOf(const Event& event, End end) {
    const Use::Data& data = UseOf(event).data[end];
    const std::optional<TypeId> type =
        data.uncommitted ? std::nullopt : copier_.Of(data.type, data.bottom).type;
    if (!type || event.count[end] < 0 || case_.types.ShapeOf(*type).bytes > kMostBytesOfMessage)
      return std::nullopt;
    const int64_t most = kMostBytesOfMessage / std::max<int64_t>(case_.types.ShapeOf(*type).bytes, 1);
    if (event.count[end] > most) ++omissions_["a count that was cut to 16 MiB of data"];
    return Piece{std::min(event.count[end], most), *type};
  }

  // For the two ends, the truest first.
  std::vector<std::array<Piece, 2>> Layouts(const std::array<std::optional<Piece>, 2>& pieces, bool alike) {
    const auto& [from, into] = pieces;
    std::vector<std::array<Piece, 2>> layouts;
    if (from && into && !alike) layouts.push_back({*from, *into});
    if (from && !alike) layouts.push_back({*from, copier_.Plain(*from)});
    if (into) layouts.push_back({alike ? *into : copier_.Plain(*into), *into});
    if (from || into)
      layouts.push_back({copier_.Plain(from ? *from : *into), copier_.Plain(from ? *from : *into)});
    return layouts;
  }

  Messages CallsOf(const Pairing::Pair& pair) const {
    const auto [send, receive] = pair.events;
    Messages step;
    if (receive != nullptr) SetMessageCall(UseOf(*receive), step);
    if (pair.probe != nullptr && step.receive == Receiving::kBlocking)
      SetMessageCall(UseOf(*pair.probe), step);
    if (receive != nullptr && receive->cancelled) step.receive = Receiving::kCancel;
    if (send != nullptr) SetMessageCall(UseOf(*send), step);
    if (step.send >= Sending::kSendrecv) step.receive = Receiving::kBlocking;
    if (const Event* const asking = pair.probe != nullptr ? pair.probe : receive) {
      step.any_source = asking->peer[kWritten] == kAny;
      step.any_tag = asking->tag[kWritten] == kAny;
    }
    step.free_requests = send != nullptr && send->freed;
    step.from_bottom = send != nullptr && UseOf(*send).data[kRead].bottom;
    step.into_bottom = receive != nullptr && UseOf(*receive).data[kWritten].bottom;
    if (!(send != nullptr ? send : receive)->on_world) step.comm = {{.verb = Making::kDup}};
    const int sender = PlaceOf(pair.ranks[kRead], PlaceOf(pair.ranks[kWritten], 0)),
              receiver = PlaceOf(pair.ranks[kWritten], sender);
    const bool is_null = pair.ranks[kRead] == kNobody || pair.ranks[kWritten] == kNobody;
    step.traffic = is_null ? Traffic::kNull : Traffic::kPair;
    step.root = is_null ? 0 : sender;
    step.distance = is_null ? 0 : (receiver - sender - 1 + case_.ranks) % case_.ranks;
    return step;
  }

  void AddMessage(const Pairing::Pair& pair) {
    const auto [send, receive] = pair.events;
    const Event& either = *(send != nullptr ? send : receive);
    const Messages exact = CallsOf(pair);
    if ((send == nullptr || receive == nullptr) && exact.traffic != Traffic::kNull)
      ++omissions_["a message whose other end is not on a tape, and is made up"];
    std::vector<Messages> ways;
    const auto leaves_request = [&](const Event* event) {
      return event != nullptr && LeavesRequest(UseOf(*event));
    };
    if (leaves_request(send) || leaves_request(receive)) ways.emplace_back(exact).pending = true;
    ways.push_back(exact);
    Messages& plain =
        ways.emplace_back(Messages{.traffic = exact.traffic, .root = exact.root, .distance = exact.distance});
    plain.comm = exact.comm;
    std::vector<Step> candidates;
    const auto layouts = Layouts({send != nullptr ? PieceOf(*send, kRead) : std::nullopt,
                                  receive != nullptr ? PieceOf(*receive, kWritten) : std::nullopt},
                                 false);
    for (Messages& way : ways) {
      for (const auto& [from, into] : layouts) {
        way.from = {from};
        way.into = {into};
        candidates.emplace_back(way);
      }
    }
    const size_t before = steps_.size();
    AddFirstValid(candidates, UseOf(either));
    // Each step makes its requests anew, so restarting one takes a step of its own.
    const uint32_t starts =
        std::max(send != nullptr ? send->starts : 0, receive != nullptr ? receive->starts : 0);
    if (steps_.size() == before || starts < 2 || !restarted_.insert(either.use).second) return;
    Messages again = std::get<Messages>(steps_.back());
    again.pending = false;
    again.rounds = {std::min<int64_t>(starts, kMostRounds)};
    AddFirstValid({again}, UseOf(either));
  }

  void AddFirstValid(const std::vector<Step>& candidates, const Use& use) {
    const auto valid =
        std::ranges::find_if(candidates, [&](const Step& step) { return BrokenRuleOf(case_, step).empty(); });
    if (valid == candidates.end()) {
      ++omissions_[fmt::format("{} among the last calls", NameOf(use))];
    } else {
      steps_.push_back(*valid);
    }
  }

  void KeepTheLast() {
    for (size_t kept = std::min(steps_.size(), kMostSteps);; kept = kept * 3 / 4) {
      case_.steps.assign(steps_.end() - static_cast<ptrdiff_t>(kept), steps_.end());
      double bytes = 0;
      for (const Step& step : case_.steps) {
        const Operation* const operation = OperationOf(step);
        if (operation != nullptr && !operation->from.empty())
          bytes += static_cast<double>(BytesOf(case_.types, operation->from[0])) *
                   (std::holds_alternative<Collective>(step) ? case_.ranks : 1);
      }
      CompletePending(case_.steps);
      if (kept > 0 && (bytes > kMostBytesInAll || Validate(case_))) continue;
      if (kept < steps_.size())
        omissions_["an earlier step, for which the case of the last calls has no room"] +=
            std::ssize(steps_) - static_cast<int64_t>(kept);
      return;
    }
  }

  const Recording& recording_;
  Omissions& omissions_;
  const std::vector<const RecordedRank*> ranks_;
  Pairing pairing_ = PairMessages(recording_, ranks_);
  Case case_{.ranks = static_cast<int>(ranks_.size()), .types = TypeTable()};
  TypeCopier copier_{recording_, case_.types};
  std::vector<std::span<const Event>> rests_;
  std::set<size_t> woven_;
  std::set<int32_t> restarted_;
  std::vector<Step> steps_, last_batch_;
  size_t completed_ = 0, turns_ = 0;
};

}  // namespace

Case CaseOfLastCalls(const Recording& recording, Omissions& omissions) {
  return Weaver(recording, omissions).Run();
}

}  // namespace mpifuzz
