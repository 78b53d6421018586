#pragma once

#include <algorithm>
#include <vector>

namespace mpifuzz {

// Drops halves, then quarters and so on, wherever `suffices` accepts what is left.
template <class Item>
void DropChunks(std::vector<Item>& items, const auto& suffices, const auto& give_up) {
  for (size_t length = (items.size() + 1) / 2; length > 0;) {
    for (size_t first = 0; first < items.size() && !give_up();) {
      const size_t end = std::min(first + length, items.size());
      std::vector<Item> fewer = items;
      fewer.erase(fewer.begin() + first, fewer.begin() + end);
      if (suffices(fewer)) {
        items = std::move(fewer);
      } else {
        first = end;
      }
    }
    length = length == 1 ? 0 : (std::min(length, items.size()) + 1) / 2;
  }
}

}  // namespace mpifuzz
