// Text as people save it: with or without a byte-order mark, and with any line endings.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mpifuzz {

// Stops soon after `most_bytes`. Throws InputError.
std::string ReadText(const std::filesystem::path& file, size_t most_bytes);

// Calls visit(number, line), counting from 1.
void ForEachLine(std::string_view text, auto&& visit) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  for (int64_t number = 1; !text.empty(); ++number) {
    const size_t length =
        std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
    visit(number, text.substr(0, length));
    text.remove_prefix(length);
    text.remove_prefix(std::min<size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
  }
}

std::vector<std::string> WordsOf(const std::string& text);

}  // namespace mpifuzz
