// What mpifuzz writes as JSON; docs/findings.md and docs/clusters.md list the keys.
#pragma once

#include <filesystem>

#include "src/store/campaign_status.h"

namespace mpifuzz {

// Without the case and the program, which have files of their own.
std::string JsonText(const Finding& finding);
std::string JsonText(const Stats& stats);
std::string JsonText(RunRecord run);
std::string JsonText(const CampaignStatus& status);

// Replaces the bytes that are not.
std::string ValidUtf8(std::string_view text);

// These throw InputError. Keys that an earlier mpifuzz did not write keep their defaults.
Finding ReadFindingJson(const std::filesystem::path& file);
Stats ReadStatsJson(const std::filesystem::path& file);
RunRecord ReadRunJson(const std::filesystem::path& file);

}  // namespace mpifuzz
