// The cases that engines breed from. The searches of a run share them at once, and runs through the folder.
#pragma once

#include <deque>
#include <mutex>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "src/case/case.h"
#include "src/store/out_dir.h"

namespace mpifuzz {

// Thread-safe.
class CorpusPool {
 public:
  static constexpr size_t kMostCases = 100'000;

  void AddSeed(const Case& c);
  // `c` was the first case of the search `finder` to have these features.
  void Keep(const Case& c, std::string_view text, std::span<const uint32_t> features, const void* finder);

  // Gives the next case from `place` on that another than `finder` has added. False if there is none.
  bool Next(size_t& place, const void* finder, Case& c) const;

  // Reads at most so many of the folder's cases, and writes those that were kept. A file is named after a
  // feature that no other is named after, so a thousand runs that each find a feature store one case for it.
  // `numbering` tells apart the builds whose features differ. For one thread.
  void Exchange(const OutDir& out, uint32_t numbering, size_t most_to_read);

 private:
  struct Entry {
    std::string encoded;  // A case takes a hundred times the memory.
    const void* finder;
  };
  struct Unsaved {
    std::string text;
    std::vector<uint32_t> features;
  };

  // Gives whether the folder has it, or will.
  bool& Add(const Case& c, const void* finder);

  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
  std::unordered_map<size_t, bool> in_folder_;  // By hash of the encoded case.
  std::vector<Unsaved> unsaved_;
  std::unordered_set<std::string> files_met_;
};

}  // namespace mpifuzz
