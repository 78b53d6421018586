// Draws an etype, and filetypes that share a file among the members of a group.
#pragma once

#include "src/generate/node_maker.h"

namespace mpifuzz {

struct Views {
  std::vector<TypeId> filetypes;  // Taken by the members in turn, as the displacements are.
  Numbers displacements{};
  bool interlock = false;  // No two members' views share a byte.
};

// All that it gives obeys the rules of files.
class ViewMaker {
 public:
  ViewMaker(Swarm swarm, Choices& choices, TypeTable& types);

  TypeId etype() const { return etype_; }
  Views Draw(int members);

 private:
  TypeId DrawEtype();
  TypeId Nested();
  TypeId Level(TypeId inner, int64_t copies, int64_t grain);
  Views Staggered(int members);
  Views Distributed(int members);
  Views Slabs(int members);
  Views Dealt(int members);
  // Gives `otherwise` if the model refuses the node.
  TypeId Add(Node node, TypeId otherwise);
  TypeId Tile(TypeId type, int64_t lb, int64_t extent);
  bool IsFiletype(TypeId type) const;
  int64_t ExtentOf(TypeId type) const { return types_.ShapeOf(type).Extent(); }

  Swarm swarm_;
  Choices& choices_;
  TypeTable& types_;
  TypeId etype_{};
};

}  // namespace mpifuzz
