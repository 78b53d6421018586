// Durations and sizes as people type them. Both throw InputError.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace mpifuzz {

// "90", "90s", "1.5m", "2h", "1h30m".
std::chrono::duration<double> ParseTime(const std::string& text);

// "700", "21k", "21KiB", "1M". A k is 1024.
int64_t ParsePayload(const std::string& text);
int64_t ParseMemory(const std::string& text);

}  // namespace mpifuzz
