#include "src/campaign/inbox.h"

#include <algorithm>

namespace mpifuzz {
namespace {

// Triage dismisses this many duplicates in a few milliseconds, so a queue fills only while one finding takes
// long. The search never waits; a failure that is dropped is of a symptom that it meets all the time.
constexpr size_t kMaxWaiting = 10'000;

}  // namespace

void Inbox::Put(Sighting sighting) {
  const std::scoped_lock lock(mutex_);
  Queue& queue = queues_[sighting.diagnosis.symptom];
  if (sighting.failure.fatal && !sighting.recheck)
    queue.common = queue.fatal++ == 0 ? sighting.diagnosis.traits : queue.common & sighting.diagnosis.traits;
  if (queue.waiting.size() >= kMaxWaiting && !sighting.recheck) return;
  queue.waiting.push_back(std::move(sighting));
  ++waiting_;
  changed_.notify_all();
}

std::optional<Sighting> Inbox::Take() {
  std::unique_lock lock(mutex_);
  working_ = false;
  for (auto& [symptom, queue] : queues_) queue.fatal = queue.waiting.empty() ? 0 : queue.fatal;
  changed_.notify_all();
  changed_.wait(lock, [&] { return closed_ || (waiting_ > 0 && !held_); });
  if (waiting_ == 0) return std::nullopt;
  Queue& next = std::ranges::min_element(queues_, {}, [](const auto& entry) {
                  return std::pair(entry.second.waiting.empty(), entry.second.last_turn);
                })->second;
  next.last_turn = ++turns_;
  Sighting sighting = std::move(next.waiting.front());
  next.waiting.pop_front();
  --waiting_;
  working_ = true;
  return sighting;
}

std::vector<Traits> Inbox::Suspects() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Traits> suspects;
  for (const auto& [symptom, queue] : queues_) {
    if (queue.fatal > 0 && queue.common.any()) suspects.push_back(queue.common);
  }
  return suspects;
}

void Inbox::Hold() {
  const std::scoped_lock lock(mutex_);
  held_ = true;
}

void Inbox::ReleaseAndWait() {
  std::unique_lock lock(mutex_);
  held_ = false;
  changed_.notify_all();
  changed_.wait(lock, [&] { return closed_ || (waiting_ == 0 && !working_); });
}

void Inbox::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace mpifuzz
