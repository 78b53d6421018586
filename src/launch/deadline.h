#pragma once

#include <atomic>
#include <chrono>
#include <exception>

namespace mpifuzz {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Thrown out of whatever was waiting when its deadline passed.
struct TimeUp : std::exception {};

// A moment that another thread can bring forward. Starts as never.
class Deadline {
 public:
  static const Deadline& Never() {
    static const Deadline kNever;
    return kNever;
  }

  void NoLaterThan(Seconds from_now) {
    const Clock::time_point wanted = Clock::now() + std::chrono::duration_cast<Clock::duration>(from_now);
    for (Clock::time_point at = at_; wanted < at && !at_.compare_exchange_weak(at, wanted);) {
    }
  }
  bool Passed() const { return Clock::now() >= at_.load(); }
  void ThrowIfPassed() const {
    if (Passed()) throw TimeUp();
  }

 private:
  std::atomic<Clock::time_point> at_ = Clock::time_point::max();
};

}  // namespace mpifuzz
