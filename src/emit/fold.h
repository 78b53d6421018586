// Makes one short text of the statements of all ranks. Statements that differ only in their decimal numbers
// become one, inside a loop or on several ranks, with a formula for each number.
#pragma once

#include "src/emit/declarations.h"

namespace mpifuzz {

class Folder {
 public:
  // A statement may have several lines, and declares nothing outside itself.
  void AddRank(const Lines& statements);
  Lines Finish(Declarations& declarations) const;

  struct Code {
    std::string shape;               // With a mark for each number. For a loop, empty.
    std::vector<Numbers> numbers{};  // For each mark, its values.
    int64_t times = 0;
    std::vector<Code> body{};
    size_t hash = 0;  // Of all but the values.
    int depth = 0;
  };

 private:
  std::vector<std::vector<Code>> by_rank_;
};

}  // namespace mpifuzz
