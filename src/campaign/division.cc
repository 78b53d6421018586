#include "src/campaign/division.h"

namespace mpifuzz {
namespace {

// A claim outlasts its use, so that all runs together make at most one a second for each subject.
constexpr Seconds kLinger{1};
// In intervals of the run. One that is always busy with a subject must not hold up the rare failures of
// others.
constexpr double kRetry = 0.2, kPatience = 12;

}  // namespace

Division::~Division() {
  for (const auto& [name, subject] : subjects_) {
    if (subject.claimed) claims_.Release(name);
  }
}

std::optional<Seconds> Division::Begin(const std::string& name) {
  std::unique_lock lock(mutex_);
  Subject& subject = subjects_[name];
  const bool had_it = subject.claimed;
  subject.claimed = had_it || claims_.Take(name);
  if (!subject.claimed) {
    if (!subject.refused_since) subject.refused_since = Clock::now();
    if (Clock::now() - *subject.refused_since < kPatience * membership_.interval())
      return kRetry * membership_.interval();
  }
  subject.refused_since.reset();
  subject.in_work = true;
  lock.unlock();
  if (!had_it) findings_.PickUp();
  return std::nullopt;
}

void Division::End(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  subjects_[name].in_work = false;
  subjects_[name].last_used = Clock::now();
}

void Division::ReleaseIdle() {
  const std::scoped_lock lock(mutex_);
  for (auto& [name, subject] : subjects_) {
    if (!subject.claimed || subject.in_work || Clock::now() - subject.last_used < kLinger) continue;
    findings_.PublishChanges();
    claims_.Release(name);
    subject.claimed = false;
  }
}

}  // namespace mpifuzz
