// What a process shares with others, which is the part of its state that a fork does not keep.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace mpifuzz {

class SharedPages {
 public:
  // Copies all shared memory but the mapping that starts at `left_out`. Nobody may write to it meanwhile.
  explicit SharedPages(const void* left_out);

  void Restore() const;

 private:
  void ForEachResidentPage(auto visit) const;

  const std::string zeros_;  // One page of them.
  std::vector<std::span<char>> mappings_;
  std::map<const char*, std::string> pages_;  // That held anything else.
};

}  // namespace mpifuzz
