#include "src/model/scalar_values.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

namespace mpifuzz {
namespace {

static_assert(std::endian::native == std::endian::little);

#if defined(__x86_64__)
using Binary128 = __float128;
constexpr int kLongDoubleValueBytes = 10;
#else
using Binary128 = long double;
constexpr int kLongDoubleValueBytes = 16;
static_assert(std::numeric_limits<long double>::digits == 113);
#endif

template <class T>
void Store(uint8_t* to, T value, size_t bytes = sizeof(T)) {
  std::memcpy(to, &value, bytes);
}

}  // namespace

int ValueBytes(const Leaf& leaf) {
  return leaf.values == Values::kLongDouble ? kLongDoubleValueBytes : leaf.scalar_bytes;
}

void StoreValidValue(const Leaf& leaf, uint8_t* to, int64_t offset) {
  switch (leaf.values) {
    case Values::kAny:
      return;
    case Values::kLong:
      return Store(to, (offset % 251 - 100) * 8765432);
    case Values::kUnsignedLong:
      return Store(to, (offset % 251 + 1) * 16843007);
    case Values::kWideChar:
      return Store(to, static_cast<wchar_t>((offset % 251 + 2) * 211));
    case Values::kBoolean:
      return Store(to, static_cast<__int128>(offset % 3 == 0), leaf.scalar_bytes);
    case Values::kLongDouble:
      return Store(to, static_cast<long double>(offset % 251 - 100) / 7, kLongDoubleValueBytes);
  }
}

std::string_view ValidValueInC(Values values) {
  switch (values) {
    case Values::kLong:
      return "(long){(i % 251 - 100) * 8765432}";
    case Values::kUnsignedLong:
      return "(unsigned long){(i % 251 + 1) * 16843007}";
    case Values::kWideChar:
      return "(wchar_t){(i % 251 + 2) * 211}";
    case Values::kLongDouble:
      return "(long double){(i % 251 - 100) / 7.0L}";
    default:
      return "";
  }
}

void ToExternal32(const Leaf& leaf, const uint8_t* scalar, uint8_t* external) {
  Binary128 wide = 0;
  if (leaf.values == Values::kLongDouble) {
    long double value = 0;
    std::memcpy(&value, scalar, kLongDoubleValueBytes);
    wide = value;
    scalar = reinterpret_cast<const uint8_t*>(&wide);
  }
  std::reverse_copy(scalar, scalar + leaf.external_scalar_bytes, external);
}

}  // namespace mpifuzz
