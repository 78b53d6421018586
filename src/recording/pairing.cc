#include "src/recording/pairing.h"

#include <algorithm>

namespace mpifuzz {

Pairing PairMessages(const Recording& recording, const std::vector<const RecordedRank*>& ranks) {
  Pairing pairing;
  const auto is = [&](const Event& event, CallKind kind) { return recording.uses[event.use].kind == kind; };
  const auto receives = [&](const Event& event) {
    return recording.uses[event.use].data[kWritten].type != kNoType;
  };
  const auto sends = [&](const Event& event) {
    return recording.uses[event.use].data[kRead].type != kNoType || event.peer[kRead] != kNobody;
  };
  // By receiver, the first of each sender first, then the second of each, and so on.
  std::map<int, std::multimap<int, size_t>> unreceived;
  for (const RecordedRank* rank : ranks) {
    std::map<int, int> sent;
    for (const Event& event : rank->events) {
      if (!is(event, CallKind::kMessage) || !sends(event)) continue;
      unreceived[event.peer[kRead]].emplace(sent[event.peer[kRead]]++, pairing.pairs.size());
      pairing.of_event[&event].push_back(pairing.pairs.size());
      pairing.pairs.push_back({{&event, nullptr}, {rank->rank, event.peer[kRead]}});
    }
  }
  for (const RecordedRank* rank : ranks) {
    std::multimap<int, size_t>& open = unreceived[rank->rank];
    const Event* previous = nullptr;
    for (const Event& event : rank->events) {
      const Event* const probe = previous != nullptr && is(*previous, CallKind::kProbe) ? previous : nullptr;
      previous = &event;
      if (!is(event, CallKind::kMessage) || !receives(event)) continue;
      const auto match = std::ranges::find_if(open, [&](const auto& entry) {
        const Pairing::Pair& pair = pairing.pairs[entry.second];
        return (event.peer[kWritten] == kAny || event.peer[kWritten] == pair.ranks[kRead]) &&
               (event.tag[kWritten] == kAny || event.tag[kWritten] == pair.events[kRead]->tag[kRead]);
      });
      const size_t number = match == open.end() ? pairing.pairs.size() : match->second;
      if (match == open.end()) {
        pairing.pairs.push_back({{}, {event.peer[kWritten], rank->rank}});
      } else {
        open.erase(match);
      }
      pairing.pairs[number].events[kWritten] = &event;
      pairing.pairs[number].probe = probe;
      pairing.of_event[&event].push_back(number);
    }
  }
  return pairing;
}

}  // namespace mpifuzz
