// The edges of an instrumented library, and which of them the ranks of a search have reached.
#pragma once

#include <string>
#include <vector>

#include "src/launch/shared_file.h"
#include "src/wire/edges.h"

namespace mpifuzz {

struct ModuleCoverage {
  std::string path;
  std::vector<uint32_t> offsets;  // Of every edge.
  std::vector<bool> reached;      // By edge.
};

// Empty until the first ranks that use it have started. Thread-safe from then on.
class Coverage {
 public:
  std::string Path() const { return table_.Path(); }
  EdgeTable& table() const { return *table_; }

  // Of the library, whether reached or not; 0 if it is not instrumented.
  uint32_t EdgeCount() const { return EdgeCountOf(*table_); }
  int64_t ReachedCount() const;
  std::vector<ModuleCoverage> ByModule() const;

  // Counts the edges that an earlier run reached, unless they are of another build.
  void Adopt(const std::string& module, const std::vector<uint32_t>& offsets) const;

 private:
  Shared<EdgeTable> table_;
};

}  // namespace mpifuzz
