// Known findings, from a folder or from the text file that docs/baselines.md describes.
#pragma once

#include <filesystem>

#include "src/store/finding.h"

namespace mpifuzz {

// An output folder, any folder of findings, or a file. A finding that a file only names has no case. Throws
// InputError.
std::vector<Finding> ReadBaseline(const std::filesystem::path& path);

// Has each ID once, as it first occurs.
std::string BaselineText(std::vector<Finding> findings);

}  // namespace mpifuzz
