// std::vector::append_range, which needs C++23.
#pragma once

#include <type_traits>
#include <vector>

namespace mpifuzz {

template <class T>
void Append(std::vector<T>& items, const std::type_identity_t<std::vector<T>>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace mpifuzz
