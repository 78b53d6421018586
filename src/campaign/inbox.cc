#include "src/campaign/inbox.h"

#include <algorithm>
#include <utility>

namespace mpifuzz {
namespace {

// Triage dismisses this many duplicates in a few milliseconds, so a queue fills only while one finding takes
// long. The search never waits; a failure that is dropped is of a symptom that it meets all the time.
constexpr size_t kMaxWaiting = 10'000;

// What two different bugs have in common may be most of the search.
constexpr double kMaxSuspectBreadth = 0.1;

}  // namespace

void Inbox::Suspect(Queue& queue, const Traits& traits) const {
  const auto mergeable = std::ranges::find_if(queue.suspects, [&](const Traits& suspect) {
    return breadth_.Of(suspect & traits) <= kMaxSuspectBreadth;
  });
  if (mergeable != queue.suspects.end()) {
    *mergeable &= traits;
  } else if (breadth_.Of(traits) <= kMaxSuspectBreadth) {
    queue.suspects.push_back(traits);
  }
}

void Inbox::Put(Sighting sighting) {
  const std::scoped_lock lock(mutex_);
  Queue& queue = queues_[{sighting.diagnosis.symptom, sighting.failure.signal, sighting.diagnosis.site}];
  if (sighting.failure.fatal && !sighting.recheck) Suspect(queue, sighting.diagnosis.traits);
  if (queue.waiting.size() >= kMaxWaiting && !sighting.recheck) return;
  // Idle time earns no claim on the future.
  if (queue.waiting.empty()) queue.spent = std::max(queue.spent, least_spent_);
  queue.waiting.push_back(std::move(sighting));
  ++waiting_;
  changed_.notify_all();
}

std::optional<Sighting> Inbox::Take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || (waiting_ > 0 && !held_); });
  if (waiting_ == 0) return std::nullopt;
  const auto turn = [](const auto& entry) {
    return std::pair(entry.second.waiting.empty(), entry.second.spent);
  };
  working_on_ = &std::ranges::min_element(queues_, {}, turn)->second;
  least_spent_ = working_on_->spent;
  Sighting sighting = std::move(working_on_->waiting.front());
  working_on_->waiting.pop_front();
  --waiting_;
  return sighting;
}

void Inbox::Done(Effort spent, std::optional<Sighting> unfinished) {
  const std::scoped_lock lock(mutex_);
  Queue& queue = *std::exchange(working_on_, nullptr);
  queue.spent += spent;
  if (unfinished) {
    queue.waiting.push_front(std::move(*unfinished));
    ++waiting_;
  }
  if (queue.waiting.empty()) queue.suspects.clear();
  changed_.notify_all();
}

std::vector<Traits> Inbox::Suspects() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Traits> suspects;
  for (const auto& [symptom, queue] : queues_)
    std::ranges::copy(queue.suspects, std::back_inserter(suspects));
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
  changed_.wait(lock, [&] { return closed_ || (waiting_ == 0 && working_on_ == nullptr); });
}

void Inbox::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace mpifuzz
