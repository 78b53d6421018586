#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "src/case/case.h"

namespace mpifuzz {

constexpr size_t kMaxCaseBytes = size_t{64} << 20;

// Gives a valid case, or throws InputError with `file`, the line and the rule broken.
Case ParseCase(std::string_view text, std::string_view file, int64_t lines_before = 0);

Case ReadCase(const std::filesystem::path& file);

// `path` itself if it is a file, else the cases anywhere under it, sorted: the .case files, and the files of
// fuzzing engines that start as a case does.
std::vector<std::filesystem::path> CaseFilesAt(const std::filesystem::path& path);

}  // namespace mpifuzz
