// The cases of `replay`, and what became of them.
#pragma once

#include "src/campaign/baseline.h"
#include "src/store/finding_folder.h"

namespace mpifuzz {

struct ReplayRow {
  std::filesystem::path file;
  Case c;
  std::string text{};                // As mpifuzz prints it.
  std::optional<Finding> finding{};  // If the case is that of one.
  bool in_output_folder = false;
};

struct ReplayCell {
  Result result{};
  std::string kind, detail;
  bool known = false;  // A failure of the baseline, or a case of it that now passes.
  double seconds = 0;

  std::string_view Word() const;
  bool IsNewFailure() const { return result == Result::kFails && !known; }
};

struct ReplayColumn {
  std::string library;
  std::vector<ReplayCell> cells;  // By row.
};

// Findings come first, by harm. Throws InputError.
std::vector<ReplayRow> RowsAt(const std::vector<std::filesystem::path>& paths);

ReplayCell ReplayRowOn(const ReplayRow& row, const std::vector<Baseline::Entry>& baseline,
                       Transports& transports, Runner& runner);

}  // namespace mpifuzz
