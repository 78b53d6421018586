// Failures on their way from the search to triage.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "src/campaign/breadth.h"
#include "src/campaign/investigate.h"

namespace mpifuzz {

struct Sighting {
  std::function<Case()> make_case;  // A generated case is only a number until it is needed.
  Failure failure;
  Diagnosis diagnosis;
  double seen_s = 0;
  bool recheck = false;
  std::string last_words;
  Past past;
  Trail trail;              // Not empty once minimizing has begun.
  bool begun = false;       // See Division.
  Effort advance = 0;       // What its queue has paid for work that is yet to come.
  bool takes_long = false;  // That can take many seconds, which a search must not lose.

  // Failures of one subject wait in one queue. It can name a file.
  std::string Subject() const;
};

// Thread-safe. Symptoms get equal shares of triage, so that a costly one cannot hold up the others.
class Inbox {
 public:
  // `guesses` makes suspects broader, for where a restart takes seconds.
  explicit Inbox(const Breadth& breadth, bool guesses = false) : breadth_(breadth), guesses_(guesses) {}

  void Put(Sighting sighting);

  // Waits for one. Nothing once the inbox is closed and empty.
  std::optional<Sighting> Take();
  // Whether there is nothing to take for now, though more may come.
  bool WouldWait() const;

  // Does not wait, and leaves a symptom for those who do, unless they are held.
  std::optional<Sighting> TakeIfBehind();
  // Must follow each taking. An unfinished sighting is the next of its symptom.
  void Done(Sighting sighting, Effort spent, bool finished);

  // In place of Done: nothing of its subject is taken for so long, unless the inbox is closed.
  void PutOff(Sighting sighting, Seconds time);

  // While failures that cost a restart wait, the search avoids what they have in common.
  std::vector<Traits> Suspects() const;

  bool Idle() const;

  // Holding keeps triage from starting on a batch's failures, so that their order does not depend on timing.
  void Hold();
  void ReleaseAndWait();

  void Close();
  bool IsClosed() const;

 private:
  struct Queue {
    std::deque<Sighting> waiting;
    Effort spent = 0;
    std::vector<Traits> suspects;
    bool in_work = false, of_side_kind = false;
    Clock::time_point not_before;
  };

  void Suspect(Queue& queue, Traits traits) const;
  Queue& QueueOf(const Sighting& sighting);
  bool IsReady(const Queue& queue, bool for_search) const;
  int64_t ReadyQueues(bool for_search = false) const;
  Sighting TakeNext(bool for_search = false);

  const Breadth& breadth_;
  const bool guesses_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Queue> queues_;  // By subject.
  int64_t unfinished_ = 0;               // Waiting or in work.
  Effort least_spent_ = 0;               // Of the queues that had work at the last Take.
  Effort side_spent_ = 0;                // On windows and files.
  bool held_ = false, closed_ = false;
};

}  // namespace mpifuzz
