#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mpifuzz {

// The folders of this process's group for a controller, and of all groups above it, in either version.
std::vector<std::filesystem::path> ControlGroups(const std::string& controller);

}  // namespace mpifuzz
