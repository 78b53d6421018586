#pragma once

#include <cstdint>
#include <string_view>

namespace mpifuzz {

// FNV-1a, for names that are stored: std::hash may differ between builds.
template <class Word = uint64_t>
constexpr Word StableHash(std::string_view text) {
  constexpr bool kWide = sizeof(Word) == 8;
  auto hash = static_cast<Word>(kWide ? 14695981039346656037U : 2166136261U);
  for (const char c : text)
    hash = (hash ^ static_cast<uint8_t>(c)) * static_cast<Word>(kWide ? 1099511628211U : 16777619U);
  return hash;
}

}  // namespace mpifuzz
