#include "props/rendezvous.h"

#include <fmt/format.h>

#include <deque>
#include <functional>
#include <list>
#include <map>

#include "src/plan/planner.h"

namespace mpifuzz {
namespace {

using enum Function;

constexpr int64_t kAnyTag = -1;

struct End {
  bool sends;
  int64_t peer, tag;
  bool buffered = false, started = false, matched = false;
};

struct Rank {
  Planner planner;
  const Plan* plan = nullptr;
  size_t place = 0;
  int barriers = 0;
  std::deque<End> ends;
  std::map<std::pair<int32_t, int64_t>, std::vector<End*>> requests;  // By variable and index.
  std::vector<End*> awaited;
  bool in_barrier = false;
};

class World {
 public:
  explicit World(const Case& c) : ranks_(c.ranks) {
    for (int rank = 0; rank < c.ranks; ++rank) ranks_[rank].plan = &ranks_[rank].planner.Lower(c, rank);
  }

  std::string Play() {
    for (bool moved = true; std::exchange(moved, false);) {
      for (size_t rank = 0; rank < ranks_.size(); ++rank) {
        for (Rank& r = ranks_[rank]; !Blocked(r) && r.place < r.plan->ops.size(); moved = true)
          Execute(rank, r.plan->ops[r.place++]);
      }
    }
    for (size_t rank = 0; rank < ranks_.size(); ++rank) {
      const Rank& r = ranks_[rank];
      if (Blocked(r))
        return fmt::format("rank {} is stuck in {}", rank, NameOf(r.plan->ops[r.place - 1].call));
      if (std::ranges::any_of(r.ends, [](const End& end) { return end.started && !end.matched; }))
        return fmt::format("rank {} leaves a message unmatched", rank);
    }
    return "";
  }

 private:
  bool Blocked(const Rank& r) const {
    const auto behind = [&](const Rank& other) { return other.barriers < r.barriers; };
    return (r.in_barrier && std::ranges::any_of(ranks_, behind)) ||
           std::ranges::any_of(
               r.awaited, [](const End* end) { return end->started && !end->matched && !end->buffered; });
  }

  void Start(size_t rank, End& end) {
    end.started = true;
    end.matched = end.peer < 0;
    if (end.matched) return;
    std::list<End*>& waiting = unmatched_[end.sends ? std::pair<int64_t, int64_t>(rank, end.peer)
                                                    : std::pair<int64_t, int64_t>(end.peer, rank)];
    const auto other = std::ranges::find_if(waiting, [&](const End* e) {
      return e->sends != end.sends && (e->tag == end.tag || e->tag == kAnyTag || end.tag == kAnyTag);
    });
    if (other == waiting.end()) return waiting.push_back(&end);
    end.matched = (*other)->matched = true;
    waiting.erase(other);
  }

  // The halves of a call, from the places of the peer among its arguments.
  static std::vector<End*> EndsOf(Rank& r, Function function, std::span<const Operand> a) {
    const auto end = [&](bool sends, size_t at) {
      const auto number = [](const Operand& operand) {
        return operand.kind == Operand::kNumber ? operand.value : -1;
      };
      const bool own_world = std::ranges::none_of(a, [](const Operand& o) {
        return o.kind == Operand::kConstant && o.ref == static_cast<int>(Constant::kCOMM_SELF);
      });
      return &r.ends.emplace_back(End{sends, own_world ? number(a[at]) : -1, number(a[at + 1]),
                                      function >= kBsend && function <= kBsend_init});
    };
    if (function >= kSend && function <= kRsend_init) return {end(true, 3)};
    if (function >= kRecv && function <= kRecv_init) return {end(false, 3)};
    if (function == kSendrecv || function == kIsendrecv) return {end(true, 3), end(false, 8)};
    if (function == kSendrecv_replace || function == kIsendrecv_replace) return {end(true, 3), end(false, 5)};
    if (function == kMprobe || function == kImprobe) return {end(false, 0)};
    return {};
  }

  void Execute(size_t rank, const Op& op) {
    Rank& r = ranks_[rank];
    r.awaited.clear();
    r.in_barrier = false;
    if (op.kind != Op::kCall || op.aside != 0) return;
    const Function function = op.call.function;
    const std::span<const Operand> a = r.plan->OperandsOf(op);
    const std::string_view name = StemOf(function);
    const auto requests = [&](const Operand& first, int64_t count) {
      std::vector<End*> ends;
      for (int64_t i = 0; i < count; ++i)
        std::ranges::copy(r.requests[{first.ref, first.value + i}], std::back_inserter(ends));
      return ends;
    };
    if (function == kBarrier) {
      r.in_barrier = true;
      ++r.barriers;
    } else if (function == kStart || function == kStartall) {
      for (End* end : requests(a.back(), function == kStart ? 1 : a[0].value)) Start(rank, *end);
    } else if (function == kRequest_free) {
      r.requests.erase({a[0].ref, a[0].value});
    } else if (function >= kRequest_get_status && function <= kTestsome) {
      // Waiting for all of them is the least that a library could let a program get away with.
      r.awaited = a[0].kind == Operand::kNumber ? requests(a[1], a[0].value) : requests(a[0], 1);
    } else if (const std::vector<End*> ends = EndsOf(r, function, a); !ends.empty()) {
      const bool persistent = name.ends_with("_init");
      for (End* end : persistent ? std::vector<End*>() : ends) Start(rank, *end);
      const bool leaves_request = persistent || (name.starts_with("MPI_I") && function != kImprobe);
      (leaves_request ? r.requests[{a.back().ref, a.back().value}] : r.awaited) = ends;
    }
  }

  std::deque<Rank> ranks_;
  std::map<std::pair<int64_t, int64_t>, std::list<End*>> unmatched_;  // By sender and receiver.
};

bool IsFollowed(const Step& step) {
  if (const auto* m = std::get_if<Messages>(&step)) {
    return m->comm.empty() && !m->any_source && !m->Partitioned() && m->cancelled == 0 &&
           m->receive != Receiving::kCancel && m->pool == 0;
  }
  return std::holds_alternative<Complete>(step) || std::holds_alternative<Transfer>(step) ||
         IsMark(step, Mark::kRepeat);
}

}  // namespace

std::string DeadlockIn(const Case& c) {
  Case followed = c;
  std::erase_if(followed.steps, std::not_fn(IsFollowed));
  return World(followed).Play();
}

}  // namespace mpifuzz
