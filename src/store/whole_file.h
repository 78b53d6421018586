#pragma once

#include <filesystem>
#include <string_view>

namespace mpifuzz {

struct Writing {
  std::filesystem::path staging{};  // Where a file grows; by default, hidden beside its place.
  bool durable = false;             // It outlasts a crash of the machine.
};

// The file appears whole or not at all. Throws SetupError.
void WriteWhole(const std::filesystem::path& path, std::string_view text, const Writing& how = {});

}  // namespace mpifuzz
