// Failures on their way from the search to triage.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "src/campaign/symptom.h"

namespace mpifuzz {

struct Sighting {
  std::function<Case()> make_case;  // A generated case is only a number until it is needed.
  Failure failure;
  Diagnosis diagnosis;
  double seen_s = 0;
  bool recheck = false;
  std::string last_words;
};

// Thread-safe. Symptoms take turns, so that a flood of one cannot hold up another.
class Inbox {
 public:
  void Put(Sighting sighting);

  // Waits for one. Nothing once the inbox is closed and empty. The one before counts as dealt with.
  std::optional<Sighting> Take();

  // While failures that cost a restart wait, the search avoids what they have in common.
  std::vector<Traits> Suspects() const;

  // Puts off what follows until Release, so that the order of turns does not depend on timing.
  void Hold();
  void ReleaseAndWait();

  void Close();

 private:
  struct Queue {
    std::deque<Sighting> waiting;
    int64_t last_turn = 0;
    int fatal = 0;  // Sightings since the queue was last dealt with.
    Traits common;
  };

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Symptom, Queue> queues_;
  int64_t turns_ = 0, waiting_ = 0;
  bool working_ = false, held_ = false, closed_ = false;
};

}  // namespace mpifuzz
