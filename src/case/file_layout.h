// Which bytes of a file each member of a group accesses.
#pragma once

#include "src/case/case.h"
#include "src/model/entries.h"

namespace mpifuzz {

// One member's view, and the data of that view which it accesses.
struct FileShare {
  TypeId filetype{};
  int64_t displacement = 0;
  Stretch first_round;
  int64_t advance = 0;  // From round to round, in bytes of data.

  Stretch InRound(int64_t round) const { return {first_round.first + round * advance, first_round.bytes}; }
  // Where in the file a byte of the view's data lies. The filetype must have data.
  int64_t PlaceOf(const TypeTable& types, int64_t byte) const;
  // How many bytes of the view's data lie before a place in the file.
  int64_t BytesBefore(const TypeTable& types, int64_t place) const;
};

struct FileLayout {
  std::vector<FileShare> shares;  // By member.
  int64_t base = 0;               // What lies before it is never written or looked at, and takes no room.
  int64_t size_before = 0, size_after = 0;
};

// The step's views must break no rule.
FileLayout LayoutOfFile(const TypeTable& types, const FileAccess& step, int members);

}  // namespace mpifuzz
