#pragma once

#include <array>
#include <string_view>

namespace mpifuzz {

// Cuts what does not fit.
template <size_t kRoom>
void CopyText(std::string_view text, std::array<char, kRoom>& to) {
  to[text.copy(to.data(), kRoom - 1)] = '\0';
}

}  // namespace mpifuzz
