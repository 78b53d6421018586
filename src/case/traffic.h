// Expands the rule of a `messages` step into who sends to whom.
#pragma once

#include <vector>

#include "src/case/groups.h"

namespace mpifuzz {

struct Message {
  int sender = kNoRank, receiver = kNoRank;  // In MPI_COMM_WORLD. One may be kNoRank.
  int sequence = 0;                          // Among the messages between these two.
  // Where the sender keeps it. Where one call sends and receives, it is also the number of that call.
  int slot = 0;
};

// One burst's worth, with only the two ranks filled in.
std::vector<Message> LinksOf(const Messages& step, const Groups& groups);

// All of one round, in an order in which blocking calls cannot deadlock.
std::vector<Message> MessagesOf(const Messages& step, const Groups& groups);

// Whether a later message could otherwise be taken for one of this round, so that a barrier must end it.
bool NeedsFence(const Messages& step, const Groups& groups);

}  // namespace mpifuzz
