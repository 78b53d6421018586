// The bytes that buffers are filled with.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace mpifuzz {

// In gaps and guard zones. Sources hold it only inside a long, a long double or a wchar_t.
constexpr uint8_t kBufferPoison = 0xfe;
constexpr int64_t kGuardBytes = 64;

// Byte `i` of a source is PatternByte(i + salt). A third of the bytes have the top bit set, and no float of
// any width or alignment is a NaN.
constexpr uint8_t PatternByte(int64_t i) { return i % 113 + (i % 3 != 0 ? 1 : 129); }
constexpr std::string_view kPatternInC = "{0} % 113 + ({0} % 3 ? 1 : 129)";

using Bytes = std::span<const uint8_t>;

class PatternBytes {
 public:
  // Lasts until the next call.
  Bytes From(int64_t salt, int64_t bytes) {
    constexpr int64_t kPeriod = 339;
    salt %= kPeriod;
    for (int64_t i = std::ssize(bytes_); i <= salt + bytes; ++i) bytes_.push_back(PatternByte(i));
    return Bytes(bytes_).subspan(salt, bytes);
  }

 private:
  std::vector<uint8_t> bytes_;
};

// Never shrinks the storage.
inline uint8_t* Room(std::vector<uint8_t>& storage, int64_t bytes) {
  if (std::ssize(storage) <= bytes) storage.resize(bytes + 1);
  return storage.data();
}

}  // namespace mpifuzz
