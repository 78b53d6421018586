// The cases that a world's ranks have run since they started.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "src/wire/control.h"

namespace mpifuzz {

// Thread-safe. Past a limit of memory, it forgets the oldest cases.
class History {
 public:
  explicit History(int ranks) : ranks_(ranks) {}

  void Add(const Batch& batch);
  void Add(std::string encoded_case);

  // Cases are numbered from 0. They have no setup.
  int64_t oldest() const;
  int64_t end() const;
  std::optional<Case> At(int64_t number) const;

 private:
  struct Stretch {
    int64_t first_number, first_index = 0;
    std::string encoded_case{};  // Or else the rest describes a batch.
    std::shared_ptr<const GeneratorOptions> options{};
    std::vector<Traits> avoided{};

    size_t Bytes() const;
  };

  void Add(Stretch stretch, int64_t cases);

  const int ranks_;
  mutable std::mutex mutex_;
  std::deque<Stretch> stretches_;
  int64_t end_ = 0;
  size_t bytes_ = 0;
};

// What came before one case.
struct Past {
  std::shared_ptr<const History> history;
  int64_t cases = 0;
  int64_t calls = 0;  // Of the function that then failed, by all ranks.
};

}  // namespace mpifuzz
