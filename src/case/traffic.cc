#include "src/case/traffic.h"

#include <algorithm>

namespace mpifuzz {
namespace {

// The links that start in one group. In an intercommunicator they all end in the other.
class Linker {
 public:
  Linker(const Messages& step, const Groups& groups, int index, std::vector<Message>& links)
      : step_(step),
        own_(groups.groups[index]),
        peers_(groups.groups[own_.peers]),
        inter_(groups.inter),
        leads_(own_.peers >= index),
        follows_(own_.peers <= index),
        links_(links) {}

  void Run() {
    const Traffic traffic = step_.traffic;
    if (leads_ && (traffic == Traffic::kPair || traffic == Traffic::kBoth)) Link(Root(own_), Partner(peers_));
    if (follows_ && traffic == Traffic::kBoth) Link(Partner(own_), Root(peers_));
    if (leads_ && (traffic == Traffic::kOutward || traffic == Traffic::kStar)) {
      for (int to = 0; to < peers_.size(); ++to) {
        if (inter_ || to != Root(own_)) Link(Root(own_), to);
      }
    }
    for (int member = 0; member < own_.size(); ++member) LinkFrom(member);
  }

 private:
  int Root(const Group& group) const { return static_cast<int>(step_.root % group.size()); }
  int Partner(const Group& group) const { return Beyond(step_.root, group); }
  int Beyond(int64_t member, const Group& group) const {
    return static_cast<int>((member + step_.distance + 1) % group.size());
  }

  void Link(int from, int to) {
    links_.push_back({own_.ranks[from], to == kNoRank ? kNoRank : peers_.ranks[to]});
  }

  void LinkFromNobody(int member) { links_.push_back({kNoRank, own_.ranks[member]}); }

  void LinkFrom(int member) {
    switch (step_.traffic) {
      case Traffic::kSelf:
        return Link(member, member);
      case Traffic::kRing:
        return Link(member, Beyond(member, peers_));
      case Traffic::kHalo:
        return LinkNeighbors(member);
      case Traffic::kNull:
        Link(member, kNoRank);
        return LinkFromNobody(member);
      case Traffic::kInward:
      case Traffic::kStar:
        if (follows_ && (inter_ || member != Root(peers_))) Link(member, Root(peers_));
        return;
      case Traffic::kAllPairs:
      case Traffic::kCoupled:
      case Traffic::kRandom:
        for (int to = 0; to < peers_.size(); ++to) {
          if (Chosen(member, to)) Link(member, to);
        }
        if (step_.traffic == Traffic::kCoupled && !inter_) Link(member, member);
        return;
      default:
        return;
    }
  }

  bool Chosen(int from, int to) const {
    if (step_.traffic == Traffic::kRandom)
      return Scramble(step_.distance, own_.ranks[from], to) % (peers_.size() + 2) < 2;
    if (step_.traffic == Traffic::kAllPairs || inter_) return true;
    const int half = own_.size() / 2;
    return (from < half) != (to < half);
  }

  // Without a topology, the members stand in a row.
  void LinkNeighbors(int member) {
    const Ranks row = {member - 1, member + 1 < own_.size() ? member + 1 : kNoRank};
    for (const int to : own_.destinations.empty() ? row : own_.destinations[member]) {
      Link(member, to);
      if (to == kNoRank) LinkFromNobody(member);
    }
  }

  const Messages& step_;
  const Group &own_, &peers_;
  const bool inter_, leads_, follows_;
  std::vector<Message>& links_;
};

}  // namespace

std::vector<Message> LinksOf(const Messages& step, const Groups& groups) {
  std::vector<Message> links;
  for (int index = 0; index < std::ssize(groups.groups); ++index) Linker(step, groups, index, links).Run();
  return links;
}

std::vector<Message> MessagesOf(const Messages& step, const Groups& groups) {
  const std::vector<Message> links = LinksOf(step, groups);
  // Index 0 is for kNoRank.
  const size_t ends = groups.seats.size() + 1;
  std::vector<int> between(ends * ends), next_send(ends), next_receive(ends);
  std::vector<Message> messages;
  messages.reserve(links.size() * step.burst);
  for (int64_t i = 0; i < step.burst; ++i) {
    for (Message message : links) {
      const int from = message.sender + 1, to = message.receiver + 1;
      message.sequence = between[from * ends + to]++;
      message.slot = step.Combined() ? std::max(next_send[from], next_receive[to]) : next_send[from];
      if (from != 0) next_send[from] = message.slot + 1;
      if (to != 0) next_receive[to] = message.slot + 1;
      messages.push_back(message);
    }
  }
  return messages;
}

bool NeedsFence(const Messages& step, const Groups& groups) {
  if (step.any_source && step.any_tag) return true;
  return step.rounds > 1 && (step.any_source || groups.Promises(Hint::kAllowOvertaking));
}

}  // namespace mpifuzz
