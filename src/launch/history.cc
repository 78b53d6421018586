#include "src/launch/history.h"

#include "src/generate/generator.h"
#include "src/steer/step_traits.h"
#include "src/wire/case_codec.h"

namespace mpifuzz {

size_t History::Stretch::Bytes() const {
  return sizeof *this + encoded_case.size() + avoided.size() * sizeof(Traits) +
         (options ? sizeof *options : 0);
}

void History::Add(const Batch& batch) {
  Add({.first_number = end(),
       .first_index = batch.first_case,
       .options = std::make_shared<GeneratorOptions>(batch.options),
       .avoided = {batch.Avoided().begin(), batch.Avoided().end()}},
      batch.end_case - batch.first_case);
}

void History::Add(std::string encoded_case) {
  Add({.first_number = end(), .encoded_case = std::move(encoded_case)}, 1);
}

void History::Add(Stretch stretch, int64_t cases) {
  constexpr size_t kMostBytes = 8 << 20;
  const std::scoped_lock lock(mutex_);
  bytes_ += stretch.Bytes();
  end_ += cases;
  stretches_.push_back(std::move(stretch));
  for (; bytes_ > kMostBytes; stretches_.pop_front()) bytes_ -= stretches_.front().Bytes();
}

int64_t History::oldest() const {
  const std::scoped_lock lock(mutex_);
  return stretches_.empty() ? end_ : stretches_.front().first_number;
}

int64_t History::end() const {
  const std::scoped_lock lock(mutex_);
  return end_;
}

std::optional<Case> History::At(int64_t number) const {
  const std::scoped_lock lock(mutex_);
  const auto after = std::ranges::upper_bound(stretches_, number, {}, &Stretch::first_number);
  if (after == stretches_.begin()) return std::nullopt;
  const Stretch& stretch = after[-1];
  Case c{.types = TypeTable()};
  if (stretch.options == nullptr) {
    Decode(stretch.encoded_case, c);
  } else {
    Generator(*stretch.options).Generate(stretch.first_index + number - stretch.first_number, ranks_, c);
    TraitFinder().Steer(c, stretch.avoided);
  }
  return c;
}

}  // namespace mpifuzz
