// The sbatch script of a campaign.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "src/launch/deadline.h"

namespace mpifuzz {

struct BatchJob {
  int workers = 1, nodes = 1;
  int cores = 0;  // Of each node; 0 leaves it to the site.
  std::optional<Seconds> time;
  std::filesystem::path program, folder, logs;  // All absolute. It runs in `folder`.
  std::vector<std::string> options;             // Of `fuzz`, each one word.
};

// Throws InputError for a path that sbatch cannot be told.
std::string BatchScript(const BatchJob& job);

}  // namespace mpifuzz
