// Draws the arguments of one constructor, so that it holds an exact number of copies of its children.
#pragma once

#include <span>

#include "src/generate/choices.h"
#include "src/generate/swarm.h"
#include "src/model/type_table.h"

namespace mpifuzz {

struct Copies {
  TypeId type{};
  int64_t count = 0;
};

// Blocks are kept apart unless `may_overlap`. That is a strong tendency, not a promise: callers check.
// With a `grain`, as a file needs, blocks also rise, and lie at multiples of so many bytes.
class NodeMaker {
 public:
  NodeMaker(const Swarm& swarm, Choices& choices, const TypeTable& types, bool may_overlap, bool huge,
            int64_t grain = 0)
      : swarm_(swarm),
        choices_(choices),
        types_(types),
        may_overlap_(may_overlap),
        huge_(huge),
        grain_(grain) {}

  // From kContiguous to kHindexed, kSubarray (count > 0) or kDarray.
  Node Holding(Constructor constructor, Copies copies);
  Node StructOf(std::span<const Copies> members);

  // With an extent that leaves room for the data, unless overlap is allowed.
  Node Resized(TypeId child);

  // Splits `total` into parts; some are 0 if empty things are on.
  Numbers Partition(int64_t total);

 private:
  Node Strided(Node node, Copies copies);
  Node Listed(Node node, Copies copies);
  Node Subarray(Node node, Copies copies);
  Node Darray(Node node, Copies copies);
  void AddDistributedAxis(Node& node, int64_t selected, bool roomy);
  std::vector<int> OrderOf(int64_t blocks);
  void Place(Node& node);
  Numbers Factors(int64_t product);

  int64_t Gap(TypeId child, bool in_extents);
  int64_t Aligned(int64_t offset, TypeId child);
  Bounds Footprint(Copies copies, bool in_extents);
  bool Roomy(TypeId child) const;
  bool Awkward(Feature feature, int one_in) { return swarm_.Awkward(feature, one_in, choices_); }

  const Swarm& swarm_;
  Choices& choices_;
  const TypeTable& types_;
  bool may_overlap_, huge_;
  int64_t grain_;
};

}  // namespace mpifuzz
