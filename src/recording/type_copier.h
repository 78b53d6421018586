// Puts recorded types into a case's table.
#pragma once

#include "src/case/case.h"
#include "src/recording/recording.h"

namespace mpifuzz {

class TypeCopier {
 public:
  struct Copy {
    std::optional<TypeId> type;
    std::string problem{};  // If there is none.
    int moved_levels = 0;   // In which addresses became offsets, from the top down.
  };

  TypeCopier(const Recording& recording, TypeTable& types) : recording_(recording), types_(types) {}

  // Addresses become offsets in one object, with the distances between the program's objects left out. At
  // `bottom` every displacement in bytes is one; elsewhere only those of terabytes.
  Copy Of(int32_t recorded, bool bottom) { return Place(recorded, bottom, 0).copy; }

  // A piece with the same signature and the plainest of layouts, which any buffer may have.
  Piece Plain(const Piece& piece);

 private:
  struct Placed {
    Copy copy;
    int64_t moved_by = 0;  // Of its first byte.
  };

  Placed Place(int32_t recorded, bool bottom, int depth);
  int64_t Gather(Node& node, const Numbers& moved_by) const;
  std::optional<TypeId> Add(const Node& node);

  const Recording& recording_;
  TypeTable& types_;
  std::map<std::pair<int32_t, bool>, Placed> placed_;
  std::map<TypeId, Piece> plain_;
  std::string broken_rule_;
};

}  // namespace mpifuzz
