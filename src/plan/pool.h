#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace mpifuzz {

// A vector that hands out room without initializing it, and keeps it when cleared. Lowering writes millions
// of small structs a second; building them in place is much faster than push_back.
template <class T>
class Pool {
 public:
  T* Extend(size_t count) {
    if (size_ + count > capacity_) [[unlikely]] {
      items_.resize(capacity_ = std::max(2 * capacity_, size_ + count));
    }
    size_ += count;
    return items_.data() + size_ - count;
  }
  void clear() { size_ = 0; }

  size_t size() const { return size_; }
  const T* data() const { return items_.data(); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](size_t i) { return items_[i]; }
  const T& operator[](size_t i) const { return items_[i]; }

 private:
  std::vector<T> items_;
  size_t size_ = 0, capacity_ = 0;
};

}  // namespace mpifuzz
