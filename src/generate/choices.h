// The one source of every decision that a generator makes.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace mpifuzz {

// SplitMix64. Spelled out because <random>'s distributions differ between standard libraries, and a seed
// must mean the same case everywhere. For that, too, no call may draw in two of its arguments.
class Choices {
 public:
  // Streams with different arguments are unrelated.
  explicit Choices(uint64_t seed, uint64_t stream = 0, uint64_t index = 0) : state_(seed) {
    state_ = Next() + stream;
    state_ = Next() + index;
    state_ = Next();
  }

  // Needs limit > 0.
  int64_t Below(int64_t limit) {
    return static_cast<int64_t>(static_cast<__uint128_t>(Next()) * limit >> 64);
  }
  int64_t Between(int64_t low, int64_t high) { return low + Below(high - low + 1); }
  bool OneIn(int64_t n) { return Below(n) == 0; }
  bool Percent(int64_t chance) { return Below(100) < chance; }

  template <class T>
  T Of(std::initializer_list<T> items) {
    return items.begin()[Below(std::ssize(items))];
  }
  const auto& From(const auto& items) { return items[Below(std::ssize(items))]; }

  // A divisor of n > 0: often 1, n, a small one or its partner.
  int64_t DivisorOf(int64_t n);

  // A number beside a limit of some integer type.
  int64_t NearIntegerLimit();

 private:
  uint64_t Next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  uint64_t state_;
};

}  // namespace mpifuzz
