#include "src/generate/choices.h"

#include <bit>

namespace mpifuzz {

int64_t Choices::DivisorOf(int64_t n) {
  if (n == 1 || OneIn(12)) return 1;
  if (OneIn(6)) return n;
  int64_t divisor = int64_t{1} << Between(0, std::countr_zero(static_cast<uint64_t>(n)));
  for (const int64_t prime : {3, 3, 5, 7}) {
    if (OneIn(2) && n / divisor % prime == 0) divisor *= prime;
  }
  return divisor == 1 || OneIn(3) ? n / divisor : divisor;
}

int64_t Choices::NearIntegerLimit() {
  return (int64_t{1} << Of({7, 8, 15, 16, 24, 29, 30, 30, 31, 31, 32})) + Of({-1, 0, 0, 1});
}

}  // namespace mpifuzz
