// Where the entries of a datatype lie in memory, and which bytes there were wrong.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mpifuzz {

struct ByteRange {
  int64_t offset = 0, bytes = 0;

  int64_t end() const { return offset + bytes; }
};

struct Element : ByteRange {
  int64_t item = 0;    // Which copy of the type.
  int64_t number = 0;  // In its type map.
  std::string leaf;
};

struct Picture {
  std::string caption;  // Empty if there is no picture.
  ByteRange whole;
  std::vector<ByteRange> outline;  // What entries cover of the whole. Gaps too small to see are left out.
  ByteRange window;                // The part that is shown byte by byte.
  std::vector<Element> elements;   // Those that meet the window.
  std::vector<uint8_t> expected, actual;  // Of the window. Empty unless a byte was wrong.
};

}  // namespace mpifuzz
