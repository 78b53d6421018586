#include "src/campaign/inbox.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mpifuzz {
namespace {

// Triage dismisses this many duplicates in a few milliseconds, so a queue fills only while one finding takes
// long. The search never waits; a failure that is dropped is of a symptom that it meets all the time.
constexpr size_t kMaxWaiting = 10'000, kMaxWaitingWithSettings = 500;

// What two different bugs have in common may be most of the search.
constexpr double kMaxSuspectBreadth = 0.1, kMaxSuspectBreadthOfPrograms = 0.01;

constexpr double kBreadthOfGuesses = 2;  // Times these.

constexpr uint64_t kSiteOfPrograms = UINT64_MAX;

// Windows and files have many shallow bugs, and would take far more of triage than they do of the search. So
// all their queues together get the share of one.
bool IsOfSideKind(const Diagnosis& diagnosis) {
  return diagnosis.traits[Bit(Trait::kOneSided)] || diagnosis.traits[Bit(Trait::kFile)];
}

}  // namespace

void Inbox::Suspect(Queue& queue, Traits traits) const {
  // Few bugs need a certain constructor or leaf. Learning that from the failures takes a restart for each.
  const Traits likely = traits & (TraitsOfSort(Sort::kOperation) | AwkwardTraits());
  const double scale = guesses_ ? kBreadthOfGuesses : 1;
  if (guesses_ && breadth_.Of(likely) <= kMaxSuspectBreadth * scale) traits = likely;
  const auto mergeable = std::ranges::find_if(queue.suspects, [&](const Traits& suspect) {
    return IsOfProgram(suspect) == IsOfProgram(traits) &&
           breadth_.Of(suspect & traits) <=
               scale * (IsOfProgram(traits) ? kMaxSuspectBreadthOfPrograms : kMaxSuspectBreadth);
  });
  if (mergeable != queue.suspects.end()) {
    *mergeable &= traits;
  } else if (breadth_.Of(traits) <= kMaxSuspectBreadth) {
    queue.suspects.push_back(traits);
  }
}

// Programs have queues of their own, so that neither kind of case can crowd out the other. So have failures
// under settings, and those of windows and files.
std::string Sighting::Subject() const {
  return fmt::format("{:02}-{}-{:02}-{:016x}-{:d}{}", static_cast<int>(diagnosis.symptom.area),
                     static_cast<int>(diagnosis.symptom.kind), failure.signal,
                     SiteCounts(diagnosis.traits, diagnosis.symptom) ? diagnosis.site : kSiteOfPrograms,
                     !diagnosis.setup.settings.empty(), IsOfSideKind(diagnosis) ? "-side" : "");
}

Inbox::Queue& Inbox::QueueOf(const Sighting& sighting) { return queues_[sighting.Subject()]; }

bool Inbox::IsReady(const Queue& queue, bool for_search) const {
  if (queue.waiting.empty() || queue.in_work) return false;
  // Each try of a recalled case is a long loop.
  const Sighting& next = queue.waiting.front();
  if (for_search && (next.takes_long || next.trail.recalled)) return false;
  return closed_ || Clock::now() >= queue.not_before;
}

void Inbox::Put(Sighting sighting) {
  const std::scoped_lock lock(mutex_);
  Queue& queue = QueueOf(sighting);
  if (sighting.failure.fatal && !sighting.recheck) Suspect(queue, sighting.diagnosis.traits);
  const size_t room = sighting.diagnosis.setup.settings.empty() ? kMaxWaiting : kMaxWaitingWithSettings;
  if (queue.waiting.size() >= room && !sighting.recheck) return;
  // Each keeps megabytes alive, and only the first few of a symptom are used.
  constexpr size_t kMaxWaitingWithPast = 4;
  if (queue.waiting.size() >= kMaxWaitingWithPast) sighting.past.history = nullptr;
  // Idle time earns no claim on the future.
  if (queue.waiting.empty()) queue.spent = std::max(queue.spent, least_spent_);
  queue.of_side_kind = IsOfSideKind(sighting.diagnosis);
  if (queue.of_side_kind) side_spent_ = std::max(side_spent_, least_spent_);
  queue.waiting.push_back(std::move(sighting));
  ++unfinished_;
  changed_.notify_all();
}

int64_t Inbox::ReadyQueues(bool for_search) const {
  return std::ranges::count_if(queues_, [&](const auto& entry) { return IsReady(entry.second, for_search); });
}

Sighting Inbox::TakeNext(bool for_search) {
  const auto spent = [&](const Queue& queue) { return queue.of_side_kind ? side_spent_ : queue.spent; };
  const auto turn = [&](const auto& entry) {
    return std::tuple(!IsReady(entry.second, for_search), spent(entry.second), entry.second.spent);
  };
  Queue& queue = std::ranges::min_element(queues_, {}, turn)->second;
  least_spent_ = spent(queue);
  queue.in_work = true;
  Sighting sighting = std::move(queue.waiting.front());
  queue.waiting.pop_front();
  return sighting;
}

std::optional<Sighting> Inbox::Take() {
  std::unique_lock lock(mutex_);
  // Nothing tells when a queue that was put off is due.
  while (!closed_ && (ReadyQueues() == 0 || held_)) changed_.wait_for(lock, std::chrono::milliseconds(200));
  return ReadyQueues() == 0 ? std::nullopt : std::optional(TakeNext());
}

bool Inbox::WouldWait() const {
  const std::scoped_lock lock(mutex_);
  return !closed_ && !held_ && ReadyQueues() == 0;
}

std::optional<Sighting> Inbox::TakeIfBehind() {
  const std::scoped_lock lock(mutex_);
  return ReadyQueues(true) < (held_ && !closed_ ? 1 : 2) ? std::nullopt : std::optional(TakeNext(true));
}

void Inbox::Done(Sighting sighting, Effort spent, bool finished) {
  const std::scoped_lock lock(mutex_);
  Queue& queue = QueueOf(sighting);
  queue.in_work = false;
  queue.spent += spent;
  if (queue.of_side_kind) side_spent_ += spent;
  if (finished) {
    --unfinished_;
  } else if (sighting.trail.recalled) {
    // It may take many turns, and those behind it are often other bugs.
    queue.waiting.push_back(std::move(sighting));
  } else {
    queue.waiting.push_front(std::move(sighting));
  }
  if (queue.waiting.empty()) queue.suspects.clear();
  changed_.notify_all();
}

void Inbox::PutOff(Sighting sighting, Seconds time) {
  std::unique_lock lock(mutex_);
  QueueOf(sighting).not_before = Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
  lock.unlock();
  Done(std::move(sighting), 0, false);
}

std::vector<Traits> Inbox::Suspects() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Traits> suspects;
  for (const auto& [symptom, queue] : queues_)
    std::ranges::copy(queue.suspects, std::back_inserter(suspects));
  return suspects;
}

bool Inbox::Idle() const {
  const std::scoped_lock lock(mutex_);
  return unfinished_ == 0;
}

void Inbox::Hold() {
  const std::scoped_lock lock(mutex_);
  held_ = true;
}

void Inbox::ReleaseAndWait() {
  std::unique_lock lock(mutex_);
  held_ = false;
  changed_.notify_all();
  changed_.wait(lock, [&] { return closed_ || unfinished_ == 0; });
}

bool Inbox::IsClosed() const {
  const std::scoped_lock lock(mutex_);
  return closed_;
}

void Inbox::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace mpifuzz
