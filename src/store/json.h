// finding.json and stats.json; docs/findings.md lists their keys.
#pragma once

#include <filesystem>

#include "src/store/finding.h"
#include "src/store/stats.h"

namespace mpifuzz {

// Without the case and the program, which have files of their own.
std::string JsonText(const Finding& finding);
std::string JsonText(const Stats& stats);

// Replaces the bytes that are not.
std::string ValidUtf8(std::string_view text);

// These throw InputError. Keys that an earlier mpifuzz did not write keep their defaults.
Finding ReadFindingJson(const std::filesystem::path& file);
// Only what a report shows.
Stats ReadStatsJson(const std::filesystem::path& file);

}  // namespace mpifuzz
