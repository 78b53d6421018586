#pragma once

#include <filesystem>
#include <string_view>

namespace mpifuzz {

// The file appears whole or not at all. Throws SetupError.
void WriteWhole(const std::filesystem::path& path, std::string_view text);

}  // namespace mpifuzz
